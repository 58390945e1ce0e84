#include <fmt/core.h>
#include <gtest/gtest.h>

#include "workloads/cgroups/cgroup_path.h"

namespace pmuscope {
namespace {

struct PathCase {
  std::string path, pod_uid, container_id, unit, workload;
};

TEST(CgroupPath, GivesPodContainerAndUnit) {
  const std::string uid = "11111111-2222-4333-8444-555555555555";
  const std::string escaped = "11111111_2222_4333_8444_555555555555";
  const std::string hash = "0123456789abcdef0123456789abcdef";
  const std::string id(64, 'c');
  const std::string other(64, 'a');
  const std::string short_id(12, 'c');
  const std::string slice =
      "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" + escaped + ".slice";
  const std::string plain = "/kubepods/burstable/pod" + uid;
  const std::string node = "/system.slice/docker-" + other + ".scope";
  const auto in_pod = [&](const std::string& path, const std::string& container) {
    return PathCase{path, uid, container, "", uid};
  };
  const auto container = [&](const std::string& path) {
    return PathCase{path, "", id, "", short_id};
  };
  const auto unit = [](const std::string& path, const std::string& name) {
    return PathCase{path, "", "", name, name};
  };
  const auto bare = [](const std::string& path) { return PathCase{path, "", "", "", path}; };

  for (const PathCase& expected : {
           in_pod(slice + "/cri-containerd-" + id + ".scope", id),
           in_pod(slice + "/crio-" + id + ".scope", id),
           in_pod(slice + "/crio-" + id + ".scope/container", id),
           in_pod(slice + "/crio-conmon-" + id + ".scope", ""),
           in_pod(slice + "/docker-" + id + ".scope", id),
           in_pod(slice + "/docker-" + id + ".scope/system.slice/cron.service", id),
           in_pod(slice, ""),
           in_pod(
               "/kubepods.slice/kubepods-pod" + escaped + ".slice/cri-containerd-" + id + ".scope",
               id),
           in_pod(plain + "/" + id, id),
           in_pod(plain + "/kata_" + id, id),
           in_pod(plain + "/crio-conmon-" + id, ""),
           in_pod(plain + "/" + id + "/docker/" + other, id),
           in_pod(node + "/kubelet" + plain + "/" + id, id),
           in_pod(node + "/kubelet.slice/kubelet-kubepods-pod" + escaped + ".slice", ""),
           PathCase{fmt::format("/system.slice/containerd.service/"
                                "kubepods-burstable-pod{}.slice:cri-containerd:{}",
                                hash, id),
                    hash, id, "", hash},
           container("/docker/" + id),
           container("/docker/" + other + "/docker/" + id),
           container("/system.slice/docker-" + id + ".scope"),
           container("/system.slice/containerd.service/system.slice:docker:" + id),
           container("/machine.slice/libpod-" + id + ".scope/container"),
           container("/user.slice/user@1000.service/user.slice/libpod-" + id + ".scope"),
           container("/ecs/" + hash + "/" + id),
           unit("/system.slice/cron.service", "cron.service"),
           unit("/system.slice/systemd-udevd.service/udev", "systemd-udevd.service"),
           unit("/system.slice/run-docker-netns-0123456789ab.mount",
                "run-docker-netns-0123456789ab.mount"),
           unit("/system.slice/" + id + ".service", id + ".service"),
           PathCase{"/machine.slice/libpod-conmon-" + id + ".scope", "", "",
                    "libpod-conmon-" + id + ".scope", "libpod-conmon-*.scope"},
           PathCase{R"(/machine.slice/machine-qemu\x2d1\x2dvm.scope/libvirt/vcpu0)", "", "",
                    R"(machine-qemu\x2d1\x2dvm.scope)", R"(machine-qemu\x2d*\x2dvm.scope)"},
           PathCase{"/ecs/" + hash + "/" + hash + "-42", "", hash + "-42", "", hash + "-42"},
           unit("/user.slice/user@1000.service/app.slice/editor.service", "editor.service"),
           unit("/system.slice/a\xff.service", "a\uFFFD.service"),
           bare("/"),
           bare("/system.slice"),
           bare("/kubepods/burstable"),
           bare("/podman/pod"),
           bare("/docker/" + id + "c"),
           bare("/kubepods/pod" + uid + "5"),
       }) {
    SCOPED_TRACE(expected.path);
    const CgroupNames names = names_from_path(expected.path);
    EXPECT_EQ(names.pod_uid, expected.pod_uid);
    EXPECT_EQ(names.container_id, expected.container_id);
    EXPECT_EQ(names.unit, expected.unit);
    EXPECT_EQ(names.workload, expected.workload);
  }
}

TEST(CgroupPath, AWorkloadSurvivesARestartAndIsNotMergedWithUnrelatedOnes) {
  const std::string uuid = "11111111-2222-4333-8444-555555555555";
  const std::string id(64, 'c');
  for (const auto& [path, workload] : std::vector<std::pair<std::string, std::string>>{
           {"/system.slice/shop.service/libpod-payload-" + id, "shop.service"},
           {"/system.slice/docker.service/docker/" + id, id.substr(0, 12)},
           {"/system.slice/system-sshd.slice/sshd@1-192.0.2.1:22-192.0.2.9:50021.service",
            "sshd@.service"},
           {"/system.slice/systemd-coredump@3-1234-0.service", "systemd-coredump@.service"},
           {"/user.slice/user-1000.slice/session-2.scope", "session-*.scope"},
           {"/system.slice/run-r0f3c9a1b.scope", "run-*.scope"},
           {"/system.slice/run-p12-i34.service", "run-*.service"},
           {"/system.slice/run-backup.service", "run-backup.service"},
           {"/system.slice/postgresql@15-main.service", "postgresql@15-main.service"},
           {"/user.slice/user@1000.service/init.scope", "init.scope"},
           {"/nomad.slice/share.slice/" + uuid + ".web.scope", "web"},
           {"/nomad/shared/" + uuid + ".web", "web"},
           {"/system.slice/slurmstepd.scope/job_17/step_0/user/task_0", "job_17"},
           {"/slurm/uid_1000/job_18/step_batch", "job_18"},
           {"/system.slice/nginx.service", "nginx.service"},
           {"/lxc.payload.web/system.slice/nginx.service", "web/nginx.service"},
           {"/lxc/web/system.slice/nginx.service", "web/nginx.service"},
           {"/machine.slice/systemd-nspawn@db.service/payload/system.slice/nginx.service",
            "db/nginx.service"},
           {R"(/machine.slice/machine-my\x2ddb.scope/payload/system.slice/nginx.service)",
            "my-db/nginx.service"},
       }) {
    EXPECT_EQ(names_from_path(path).workload, workload) << path;
  }
}

}  // namespace
}  // namespace pmuscope
