import certificate from "../../../examples/certificate/main.tf?raw";
import indexShift from "../../../examples/index-shift/main.tf?raw";
import mountTargets from "../../../examples/mount-targets/main.tf?raw";
import webService from "../../../examples/web-service/main.tf?raw";

const volume = (name: string) => `resource "aws_ebs_volume" "${name}" {
  availability_zone = "us-east-1a"
  size              = 100
}
`;

export const examples = {
  "The index shift": { before: indexShift.replace('["search"', '["billing", "search"'), after: indexShift },
  "One change replaces everything": { before: webService, after: webService.replace("10.20.0.0", "10.30.0.0") },
  "A renamed resource": { before: volume("uploads"), after: volume("media") },
  "Keys unknown until apply": { before: "", after: mountTargets },
  "A certificate and its proof": { before: "", after: certificate },
};
