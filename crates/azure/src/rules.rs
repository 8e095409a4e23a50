//! What probing cannot learn about how Azure's types plan.

use simulate_provider::sdk::Fields;
use simulate_provider::sdk::PlanRule::{self, *};

const LOCATIONS: &str = "location geo_location.location georeplications.location";

pub const EVERY_TYPE: &[PlanRule] = &[
    StateFunc("location", plain_location),
    DiffSuppress(LOCATIONS, |old, new| plain_location(old) == plain_location(new)),
];

/// `West Europe` is `westeurope`.
fn plain_location(location: &str) -> String {
    location.to_lowercase().replace(' ', "")
}

pub fn plan_rules(name: &str) -> &'static [PlanRule] {
    match name {
        "batch_pool" => &[ForceNewByMembers("container_configuration")],
        "cosmosdb_account" => &[DiffSuppressIf(
            "consistency_policy.max_interval_in_seconds consistency_policy.max_staleness_prefix",
            |edit| !edit.is_create() && edit.text("consistency_policy.consistency_level") != "BoundedStaleness",
        )],
        "log_analytics_workspace" => &[Reverts("local_authentication_enabled")],
        "recovery_services_vault" => &[ForceNewIf("immutability", |change| change.texts().0 == "Locked")],
        "storage_container" | "storage_share" => &[ForceNewIf("storage_account_name", |change| !change.is_cleared())],
        "virtual_machine" => &[
            SetHash("os_profile", "admin_username computer_name"),
            SetHash("os_profile_linux_config", "disable_password_authentication"),
            SetHash("os_profile_windows_config", "enable_automatic_upgrades provision_vm_agent timezone"),
            SetHash("storage_image_reference", "id offer publisher sku"),
        ],
        "storage_account" => &[
            ForceNewIf("account_replication_type", |change| {
                let (old, new) = change.texts();
                !new.is_empty() && old.contains("ZRS") != new.contains("ZRS")
            }),
            ForceNewIf("account_kind", |change| change.texts().0 != "Storage" && change.texts().1 != "StorageV2"),
        ],
        "windows_web_app" => WINDOWS_WEB_APP,
        _ => &[],
    }
}

/// The pack lacks the defaults in this type's optional blocks.
const WINDOWS_WEB_APP: &[PlanRule] = &[
    Default("auth_settings.token_refresh_extension_hours auth_settings_v2.login.token_refresh_extension_time", "72"),
    Default("auth_settings_v2.forward_proxy_convention", "NoProxy"),
    Default("auth_settings_v2.http_route_api_prefix", "/.auth"),
    Default("auth_settings_v2.login.cookie_expiration_convention", "FixedTime"),
    Default("auth_settings_v2.login.cookie_expiration_time", "08:00:00"),
    Default("auth_settings_v2.login.nonce_expiration_time", "00:05:00"),
    Default("auth_settings_v2.login.validate_nonce auth_settings_v2.require_https backup.enabled", "true"),
    Default("auth_settings_v2.runtime_version", "~1"),
    Default("auth_settings_v2.unauthenticated_action", "RedirectToLoginPage"),
    Default("backup.schedule.retention_period_days", "30"),
    Default("site_config.ip_restriction.action site_config.scm_ip_restriction.action", "Allow"),
    Default("site_config.ip_restriction.priority site_config.scm_ip_restriction.priority", "65000"),
];
