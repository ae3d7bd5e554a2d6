//! Divides the process's memory among the JVM and queries.

use std::path::Path;

use super::{Config, parse_size};

/// How much each consumer may take. The defaults sum to at most 90% of the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemoryPlan {
    pub(crate) limit: u64,
    pub(crate) heap: u64,
    pub(crate) metaspace: u64,
    pub(crate) direct: u64,
    pub(crate) queries: u64,
}

impl MemoryPlan {
    /// A size in `java_opts` wins over its setting, and a setting over the default share.
    pub(crate) fn of(config: &Config) -> Self {
        let limit = config.memory_limit.unwrap_or_else(detect_limit);
        let share = |percent: u64| (limit / 100 * percent) >> 20 << 20;
        let option = |prefixes: &[&str]| {
            let mut options = config.java_opts.iter().rev();
            options.find_map(|option| parse_size(prefixes.iter().find_map(|prefix| option.strip_prefix(prefix))?))
        };
        let default_heap = share(30).max(option(&["-Xms"]).unwrap_or(0));
        Self {
            limit,
            heap: option(&["-Xmx", "-XX:MaxHeapSize="]).or(config.java_heap_size).unwrap_or(default_heap),
            metaspace: option(&["-XX:MaxMetaspaceSize="])
                .or(config.java_metaspace_size)
                .unwrap_or(share(10).min(1 << 30)),
            direct: option(&["-XX:MaxDirectMemorySize="]).or(config.java_direct_memory_size).unwrap_or(share(10)),
            queries: config.query_memory_size.unwrap_or(share(40)),
        }
    }
}

/// The machine's memory, or the tightest limit of the process's control groups.
fn detect_limit() -> u64 {
    const WITHOUT_PROCFS: u64 = 4 << 30;
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let physical = read("/proc/meminfo").lines().find_map(|line| parse_size(line.strip_prefix("MemTotal:")?.trim()));
    let group = cgroup_limit(Path::new("/sys/fs/cgroup"), &read("/proc/self/cgroup"));
    physical.into_iter().chain(group).min().unwrap_or(WITHOUT_PROCFS)
}

fn cgroup_limit(root: &Path, membership: &str) -> Option<u64> {
    let limits = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        // An ancestor's limit binds too, and in a container the group's own path may not be mounted.
        let folders = Path::new(group.trim_start_matches('/')).ancestors();
        folders.filter_map(|up| std::fs::read_to_string(mount.join(up).join(file)).ok()?.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_shares_sum_below_the_limit() {
        for limit in ["256m", "4g", "1t"] {
            let plan = MemoryPlan::of(&Config::new("/x").set("memory_limit", limit).unwrap());
            assert!(plan.heap + plan.metaspace + plan.direct + plan.queries < plan.limit, "{plan:?}");
        }
    }

    #[test]
    fn an_option_wins_over_its_setting() {
        let config = Config::new("/x").set("java_heap_size", "1g").unwrap();
        assert_eq!(MemoryPlan::of(&config).heap, 1 << 30);
        assert_eq!(MemoryPlan::of(&config.set("java_opts", "-Xmx2g -Xmx64m").unwrap()).heap, 64 << 20);
    }

    #[test]
    fn the_tightest_control_group_binds() {
        let root = tempfile::tempdir().unwrap();
        let files = [("a/b/memory.max", "max"), ("a/memory.max", "2000"), ("memory/memory.limit_in_bytes", "3000")];
        for (name, limit) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{limit}\n")).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/a/b\n"), Some(2000));
        assert_eq!(cgroup_limit(root.path(), "5:cpu:/\n4:memory:/docker/1\n"), Some(3000));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
