override_data {
  target = data.aws_billing_service_account.own
  values = {"arn": "arn:aws:iam::386209384616:root", "id": "386209384616"}
}
override_data {
  target = data.aws_cloudfront_log_delivery_canonical_user_id.own
  values = {"id": "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0"}
}
override_data {
  target = data.aws_cloudwatch_log_data_protection_policy_document.logs
  values = {"configuration": [{"custom_data_identifier": [{"name": "Badge", "regex": "B-\\d+"}]}], "description": "Masks addresses", "id": "2787990369", "json": "{\n  \"Configuration\": {\n    \"CustomDataIdentifier\": [\n      {\n        \"Name\": \"Badge\",\n        \"Regex\": \"B-\\\\d+\"\n      }\n    ]\n  },\n  \"Description\": \"Masks addresses\",\n  \"Name\": \"logs\",\n  \"Statement\": [\n    {\n      \"Sid\": \"Audit\",\n      \"DataIdentifier\": [\n        \"a\",\n        \"b\",\n        \"c\"\n      ],\n      \"Operation\": {\n        \"Audit\": {\n          \"FindingsDestination\": {\n            \"CloudWatchLogs\": {\n              \"LogGroup\": \"findings\"\n            },\n            \"Firehose\": {\n              \"DeliveryStream\": \"findings\"\n            },\n            \"S3\": {\n              \"Bucket\": \"findings\"\n            }\n          }\n        }\n      }\n    },\n    {\n      \"DataIdentifier\": [\n        \"a\"\n      ],\n      \"Operation\": {\n        \"Deidentify\": {\n          \"MaskConfig\": {}\n        }\n      }\n    }\n  ],\n  \"Version\": \"2021-06-01\"\n}\n", "name": "logs", "statement": [{"data_identifiers": ["a", "b", "c"], "operation": [{"audit": [{"findings_destination": [{"cloudwatch_logs": [{"log_group": "findings"}], "firehose": [{"delivery_stream": "findings"}], "s3": [{"bucket": "findings"}]}]}], "deidentify": []}], "sid": "Audit"}, {"data_identifiers": ["a"], "operation": [{"audit": [], "deidentify": [{"mask_config": [{}]}]}], "sid": ""}], "version": "2021-06-01"}
}
override_data {
  target = data.aws_ecr_lifecycle_policy_document.images
  values = {"json": "{\n  \"rules\": [\n    {\n      \"rulePriority\": 2,\n      \"description\": \"Old \\u003creleases\\u003e\",\n      \"selection\": {\n        \"tagStatus\": \"tagged\",\n        \"tagPrefixList\": [\n          \"v\",\n          \"r\"\n        ],\n        \"countType\": \"imageCountMoreThan\",\n        \"countNumber\": 10\n      },\n      \"action\": {\n        \"type\": \"expire\"\n      }\n    },\n    {\n      \"rulePriority\": 1,\n      \"selection\": {\n        \"tagStatus\": \"tagged\",\n        \"tagPatternList\": [\n          \"a*\"\n        ],\n        \"storageClass\": \"standard\",\n        \"countType\": \"sinceImagePushed\",\n        \"countUnit\": \"days\",\n        \"countNumber\": 7\n      },\n      \"action\": {\n        \"targetStorageClass\": \"archive\",\n        \"type\": \"transition\"\n      }\n    }\n  ]\n}", "rule": [{"action": [], "description": "Old <releases>", "priority": 2, "selection": [{"count_number": 10, "count_type": "imageCountMoreThan", "count_unit": null, "storage_class": null, "tag_pattern_list": null, "tag_prefix_list": ["v", "r"], "tag_status": "tagged"}]}, {"action": [{"target_storage_class": "archive", "type": "transition"}], "description": null, "priority": 1, "selection": [{"count_number": 7, "count_type": "sinceImagePushed", "count_unit": "days", "storage_class": "standard", "tag_pattern_list": ["a*"], "tag_prefix_list": null, "tag_status": "tagged"}]}]}
}
override_data {
  target = data.aws_elb_service_account.all["af-south-1"]
  values = {"arn": "arn:aws:iam::098369216593:root", "id": "098369216593", "region": "af-south-1"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-east-1"]
  values = {"arn": "arn:aws:iam::754344448648:root", "id": "754344448648", "region": "ap-east-1"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-northeast-1"]
  values = {"arn": "arn:aws:iam::582318560864:root", "id": "582318560864", "region": "ap-northeast-1"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-northeast-2"]
  values = {"arn": "arn:aws:iam::600734575887:root", "id": "600734575887", "region": "ap-northeast-2"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-northeast-3"]
  values = {"arn": "arn:aws:iam::383597477331:root", "id": "383597477331", "region": "ap-northeast-3"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-south-1"]
  values = {"arn": "arn:aws:iam::718504428378:root", "id": "718504428378", "region": "ap-south-1"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-southeast-1"]
  values = {"arn": "arn:aws:iam::114774131450:root", "id": "114774131450", "region": "ap-southeast-1"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-southeast-2"]
  values = {"arn": "arn:aws:iam::783225319266:root", "id": "783225319266", "region": "ap-southeast-2"}
}
override_data {
  target = data.aws_elb_service_account.all["ap-southeast-3"]
  values = {"arn": "arn:aws:iam::589379963580:root", "id": "589379963580", "region": "ap-southeast-3"}
}
override_data {
  target = data.aws_elb_service_account.all["ca-central-1"]
  values = {"arn": "arn:aws:iam::985666609251:root", "id": "985666609251", "region": "ca-central-1"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-central-1"]
  values = {"arn": "arn:aws:iam::054676820928:root", "id": "054676820928", "region": "eu-central-1"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-north-1"]
  values = {"arn": "arn:aws:iam::897822967062:root", "id": "897822967062", "region": "eu-north-1"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-south-1"]
  values = {"arn": "arn:aws:iam::635631232127:root", "id": "635631232127", "region": "eu-south-1"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-west-1"]
  values = {"arn": "arn:aws:iam::156460612806:root", "id": "156460612806", "region": "eu-west-1"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-west-2"]
  values = {"arn": "arn:aws:iam::652711504416:root", "id": "652711504416", "region": "eu-west-2"}
}
override_data {
  target = data.aws_elb_service_account.all["eu-west-3"]
  values = {"arn": "arn:aws:iam::009996457667:root", "id": "009996457667", "region": "eu-west-3"}
}
override_data {
  target = data.aws_elb_service_account.all["me-south-1"]
  values = {"arn": "arn:aws:iam::076674570225:root", "id": "076674570225", "region": "me-south-1"}
}
override_data {
  target = data.aws_elb_service_account.all["sa-east-1"]
  values = {"arn": "arn:aws:iam::507241528517:root", "id": "507241528517", "region": "sa-east-1"}
}
override_data {
  target = data.aws_elb_service_account.all["us-east-1"]
  values = {"arn": "arn:aws:iam::127311923021:root", "id": "127311923021", "region": "us-east-1"}
}
override_data {
  target = data.aws_elb_service_account.all["us-east-2"]
  values = {"arn": "arn:aws:iam::033677994240:root", "id": "033677994240", "region": "us-east-2"}
}
override_data {
  target = data.aws_elb_service_account.all["us-west-1"]
  values = {"arn": "arn:aws:iam::027434742980:root", "id": "027434742980", "region": "us-west-1"}
}
override_data {
  target = data.aws_elb_service_account.all["us-west-2"]
  values = {"arn": "arn:aws:iam::797873946194:root", "id": "797873946194", "region": "us-west-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["af-south-1"]
  values = {"id": "Z268VQBMOI5EKX", "load_balancer_type": "application", "region": "af-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-east-1"]
  values = {"id": "Z3DQVH9N71FHZ0", "load_balancer_type": "application", "region": "ap-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-northeast-1"]
  values = {"id": "Z14GRHDCWA56QT", "load_balancer_type": "application", "region": "ap-northeast-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-northeast-2"]
  values = {"id": "ZWKZPGTI48KDX", "load_balancer_type": "application", "region": "ap-northeast-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-northeast-3"]
  values = {"id": "Z5LXEXXYW11ES", "load_balancer_type": "application", "region": "ap-northeast-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-south-1"]
  values = {"id": "ZP97RAFLXTNZK", "load_balancer_type": "application", "region": "ap-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-southeast-1"]
  values = {"id": "Z1LMS91P8CMLE5", "load_balancer_type": "application", "region": "ap-southeast-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-southeast-2"]
  values = {"id": "Z1GM3OXH4ZPM65", "load_balancer_type": "application", "region": "ap-southeast-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ap-southeast-3"]
  values = {"id": "Z08888821HLRG5A9ZRTER", "load_balancer_type": "application", "region": "ap-southeast-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["ca-central-1"]
  values = {"id": "ZQSVJUPU6J1EY", "load_balancer_type": "application", "region": "ca-central-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-central-1"]
  values = {"id": "Z215JYRZR1TBD5", "load_balancer_type": "application", "region": "eu-central-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-north-1"]
  values = {"id": "Z23TAZ6LKFMNIO", "load_balancer_type": "application", "region": "eu-north-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-south-1"]
  values = {"id": "Z3ULH7SSC9OV64", "load_balancer_type": "application", "region": "eu-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-west-1"]
  values = {"id": "Z32O12XQLNTSW2", "load_balancer_type": "application", "region": "eu-west-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-west-2"]
  values = {"id": "ZHURV8PSTC4K8", "load_balancer_type": "application", "region": "eu-west-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["eu-west-3"]
  values = {"id": "Z3Q77PNBQS71R4", "load_balancer_type": "application", "region": "eu-west-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["me-south-1"]
  values = {"id": "ZS929ML54UICD", "load_balancer_type": "application", "region": "me-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["sa-east-1"]
  values = {"id": "Z2P70J7HTTTPLU", "load_balancer_type": "application", "region": "sa-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["us-east-1"]
  values = {"id": "Z35SXDOTRQ7X7K", "load_balancer_type": "application", "region": "us-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["us-east-2"]
  values = {"id": "Z3AADJGX6KTTL2", "load_balancer_type": "application", "region": "us-east-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["us-west-1"]
  values = {"id": "Z368ELLRRE2KJ0", "load_balancer_type": "application", "region": "us-west-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.application["us-west-2"]
  values = {"id": "Z1H1FL5HABSF5", "load_balancer_type": "application", "region": "us-west-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["af-south-1"]
  values = {"id": "Z203XCE67M25HM", "load_balancer_type": "network", "region": "af-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-east-1"]
  values = {"id": "Z12Y7K3UBGUAD1", "load_balancer_type": "network", "region": "ap-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-northeast-1"]
  values = {"id": "Z31USIVHYNEOWT", "load_balancer_type": "network", "region": "ap-northeast-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-northeast-2"]
  values = {"id": "ZIBE1TIR4HY56", "load_balancer_type": "network", "region": "ap-northeast-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-northeast-3"]
  values = {"id": "Z1GWIQ4HH19I5X", "load_balancer_type": "network", "region": "ap-northeast-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-south-1"]
  values = {"id": "ZVDDRBQ08TROA", "load_balancer_type": "network", "region": "ap-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-southeast-1"]
  values = {"id": "ZKVM4W9LS7TM", "load_balancer_type": "network", "region": "ap-southeast-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-southeast-2"]
  values = {"id": "ZCT6FZBF4DROD", "load_balancer_type": "network", "region": "ap-southeast-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ap-southeast-3"]
  values = {"id": "Z01971771FYVNCOVWJU1G", "load_balancer_type": "network", "region": "ap-southeast-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["ca-central-1"]
  values = {"id": "Z2EPGBW3API2WT", "load_balancer_type": "network", "region": "ca-central-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-central-1"]
  values = {"id": "Z3F0SRJ5LGBH90", "load_balancer_type": "network", "region": "eu-central-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-north-1"]
  values = {"id": "Z1UDT6IFJ4EJM", "load_balancer_type": "network", "region": "eu-north-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-south-1"]
  values = {"id": "Z23146JA1KNAFP", "load_balancer_type": "network", "region": "eu-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-west-1"]
  values = {"id": "Z2IFOLAFXWLO4F", "load_balancer_type": "network", "region": "eu-west-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-west-2"]
  values = {"id": "ZD4D7Y8KGAS4G", "load_balancer_type": "network", "region": "eu-west-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["eu-west-3"]
  values = {"id": "Z1CMS0P5QUZ6D5", "load_balancer_type": "network", "region": "eu-west-3"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["me-south-1"]
  values = {"id": "Z3QSRYVP46NYYV", "load_balancer_type": "network", "region": "me-south-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["sa-east-1"]
  values = {"id": "ZTK26PT1VY4CU", "load_balancer_type": "network", "region": "sa-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["us-east-1"]
  values = {"id": "Z26RNL4JYFTOTI", "load_balancer_type": "network", "region": "us-east-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["us-east-2"]
  values = {"id": "ZLMOA37VPKANP", "load_balancer_type": "network", "region": "us-east-2"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["us-west-1"]
  values = {"id": "Z24FKFUX50B4VW", "load_balancer_type": "network", "region": "us-west-1"}
}
override_data {
  target = data.aws_lb_hosted_zone_id.network["us-west-2"]
  values = {"id": "Z18D5FSROUN65G", "load_balancer_type": "network", "region": "us-west-2"}
}
override_data {
  target = data.aws_service.by_id
  values = {"dns_name": "s3.eu-west-1.amazonaws.com", "id": "com.amazonaws.eu-west-1.s3", "partition": "aws", "region": "eu-west-1", "reverse_dns_name": "com.amazonaws.eu-west-1.s3", "reverse_dns_prefix": "com.amazonaws", "service_id": "s3", "supported": true}
}
override_data {
  target = data.aws_service.by_name
  values = {"dns_name": "rds.us-west-2.amazonaws.com", "id": "com.amazonaws.us-west-2.rds", "partition": "aws", "region": "us-west-2", "reverse_dns_name": "com.amazonaws.us-west-2.rds", "reverse_dns_prefix": "com.amazonaws", "service_id": "rds", "supported": true}
}
override_data {
  target = data.aws_service.by_reverse_name
  values = {"dns_name": "api.ecr.us-east-2.amazonaws.com", "id": "com.amazonaws.us-east-2.ecr.api", "region": "ecr", "reverse_dns_name": "com.amazonaws.us-east-2.ecr.api", "reverse_dns_prefix": "com.amazonaws.us-east-2", "service_id": "api", "supported": true}
}
