//! Keys and certificates that have the right envelope around made-up bytes. None of them is usable.

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use simulate_value::Value;

use crate::provider::mock::{Draft, Seed};
use crate::provider::moment::Moment;

fn pem(label: &str, seed: Seed) -> String {
    let lines: Vec<String> = seed.bytes(192).chunks(48).map(|chunk| BASE64_STANDARD.encode(chunk)).collect();
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

fn algorithm_of(key: Option<&str>) -> &'static str {
    match key.and_then(|key| key.lines().next()).unwrap_or_default() {
        header if header.contains("RSA") => "RSA",
        header if header.contains(" EC ") => "ECDSA",
        _ => "ED25519",
    }
}

pub fn create(kind: &str, draft: &mut Draft, now: Moment) {
    if kind == "private_key" {
        return private_key(draft);
    }
    draft.fill("key_algorithm", algorithm_of(draft.text("private_key_pem")));
    draft.fill("ca_key_algorithm", algorithm_of(draft.text("ca_private_key_pem")));
    draft.fill("cert_request_pem", pem("CERTIFICATE REQUEST", draft.seed));
    draft.fill("cert_pem", pem("CERTIFICATE", draft.seed));
    let hours = draft.get("validity_period_hours").as_i64().unwrap_or(0);
    draft.fill("validity_start_time", now.to_string());
    draft.fill("validity_end_time", now.plus_seconds(hours.saturating_mul(3600)).to_string());
    draft.fill("max_path_length", Value::NULL);
    draft.fill("id", if kind == "cert_request" { draft.seed.hex(40) } else { draft.seed.digits(38) });
}

pub fn private_key(draft: &mut Draft) {
    let label = match draft.text("algorithm") {
        Some("RSA") => "RSA PRIVATE KEY",
        Some("ECDSA") => "EC PRIVATE KEY",
        _ => "PRIVATE KEY",
    };
    draft.fill("ecdsa_curve", "P224");
    draft.fill("rsa_bits", 2048_i64);
    draft.fill("private_key_pem", pem(label, draft.seed));
    draft.fill("private_key_pem_pkcs8", pem("PRIVATE KEY", draft.seed));
    draft.fill("private_key_openssh", pem("OPENSSH PRIVATE KEY", draft.seed));
    public_key(draft);
}

/// Seeded by the body of the private key, so that a resource and a data source agree.
pub fn public_key(draft: &mut Draft) {
    let private = draft.text("private_key_pem").or(draft.text("private_key_openssh"));
    let seed =
        Seed::new(&private.unwrap_or_default().lines().filter(|line| !line.starts_with('-')).collect::<String>());
    let algorithm = algorithm_of(private);
    let kind = match algorithm {
        "RSA" => "ssh-rsa",
        "ECDSA" => "ecdsa-sha2-nistp256",
        _ => "ssh-ed25519",
    };
    let blob = [&[0, 0, 0, kind.len() as u8], kind.as_bytes(), &seed.bytes(96)].concat();
    let pairs: Vec<String> = (0..16).map(|index| seed.nth(index).hex(2)).collect();
    draft.fill("algorithm", algorithm);
    draft.fill("public_key_pem", pem("PUBLIC KEY", seed));
    draft.fill("public_key_openssh", format!("{kind} {}\n", BASE64_STANDARD.encode(blob)));
    draft.fill("public_key_fingerprint_md5", pairs.join(":"));
    draft.fill("public_key_fingerprint_sha256", format!("SHA256:{}", BASE64_STANDARD_NO_PAD.encode(seed.bytes(32))));
    draft.fill("id", seed.hex(40));
}

pub fn read_certificate(draft: &mut Draft) {
    let seed = Seed::new(draft.text("url").or(draft.text("content")).unwrap_or_default());
    let fields = [
        ("cert_pem", draft.text("content").map_or_else(|| pem("CERTIFICATE", seed), str::to_owned)),
        ("issuer", "CN=Example Root CA".to_owned()),
        ("subject", "CN=Example CA".to_owned()),
        ("is_ca", "true".to_owned()),
        ("not_before", "2020-01-01T00:00:00Z".to_owned()),
        ("not_after", "2050-01-01T00:00:00Z".to_owned()),
        ("public_key_algorithm", "RSA".to_owned()),
        ("signature_algorithm", "SHA256-RSA".to_owned()),
        ("serial_number", seed.digits(38)),
        ("sha1_fingerprint", seed.hex(40)),
        ("version", "3".to_owned()),
    ];
    fields.into_iter().for_each(|(name, text)| draft.fill(&format!("certificates.0.{name}"), text));
    draft.fill("id", seed.with("id").hex(40));
}
