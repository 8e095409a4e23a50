//! Parsing, evaluation and whole plans, through the public API and with every file in memory.

use std::path::Path;
use std::rc::Rc;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use simulate::{LoadOptions, MemoryHost, Plan, PlanOptions, Project, State};

fn one_file(text: &str) -> Rc<MemoryHost> {
    Rc::new(MemoryHost::default().with_file("main.tf", text))
}

fn load(host: &Rc<MemoryHost>) -> Project {
    Project::load(host.clone(), &LoadOptions::default()).expect("the configuration loads")
}

fn plan(project: &Project, prior: &State) -> Plan {
    let plan = project.plan(prior, &PlanOptions::default());
    assert!(!plan.has_errors(), "{:?}", plan.diagnostics());
    plan
}

/// Loading is parsing, decoding the blocks and linking their references.
fn parsing(criterion: &mut Criterion) {
    let block = |n: usize| {
        format!(
            r#"
# Block {n}.
resource "terraform_data" "r{n}" {{
  input = {{ for name, size in {{ a = 1, b = 2.5 }} : upper(name) => size > 1 ? "${{name}}-{n}" : null }}
  triggers_replace = [cidrsubnet("10.0.0.0/8", 16, {n}), <<-EOT
    %{{for word in ["x", "y"]}}${{word}}%{{endfor}}
  EOT
  ]
}}
"#
        )
    };
    let text: String = (0..1000).map(block).collect();
    let host = one_file(&text);
    let mut group = criterion.benchmark_group("parsing");
    group.throughput(Throughput::Bytes(text.len() as u64)).bench_function("1000 blocks", |b| b.iter(|| load(&host)));
}

fn evaluation(criterion: &mut Criterion) {
    let project = load(&one_file(
        r#"
locals {
  pairs   = setproduct(range(100), ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"])
  subnets = { for i, pair in local.pairs : "${pair[1]}-${pair[0]}" => cidrsubnet("10.0.0.0/8", 12, i) }
  masks   = [for range in values(local.subnets) : try(cidrnetmask(range), null) if can(regex("^10\\.", range))]
}

output "digest" {
  value = sha256(jsonencode(merge(local.subnets, { masks = distinct(local.masks) })))
}
"#,
    ));
    criterion.bench_function("evaluation/1000 subnets", |b| b.iter(|| plan(&project, &State::default())));
}

fn whole_plan(criterion: &mut Criterion) {
    let case = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/plans/aws-vpc-range-change-cascades");
    let read = |name: &str| std::fs::read_to_string(case.join(name)).expect("the recorded case is there");
    let (host, state) = (one_file(&read("main.tf")), read("prior.tfstate"));
    let mut group = criterion.benchmark_group("plan");
    group.bench_function("aws with state", |b| {
        b.iter(|| plan(&load(&host), &State::parse("prior.tfstate", state.as_bytes()).expect("the state is sound")))
    });
    for count in [100, 1000] {
        let host = one_file(&format!(
            r#"
resource "aws_vpc" "main" {{
  cidr_block = "10.0.0.0/16"
}}

resource "aws_subnet" "tier" {{
  count      = {count}
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 12, count.index)
}}
"#
        ));
        group.throughput(Throughput::Elements(count));
        group.bench_function(BenchmarkId::new("aws subnets", count), |b| {
            b.iter(|| plan(&load(&host), &State::default()))
        });
    }
}

criterion_group!(benches, parsing, evaluation, whole_plan);
criterion_main!(benches);
