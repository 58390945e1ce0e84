#include "workloads/kubernetes/pod_table.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "pod_json.h"

namespace pmuscope::test {
namespace {

using namespace std::chrono_literals;

Pod read_pod(const Json& json, const std::vector<std::string>& labels = {}) {
  return PodReader(labels).event(event_line("ADDED", json)).pod;
}

Json owned_pod(const std::string& kind, const std::string& owner, const Json& labels = {}) {
  Json pod = pod_json(1);
  pod["metadata"]["labels"] = labels;
  pod["metadata"]["ownerReferences"] = {{{"kind", "ConfigMap"}, {"name", "no-controller"}},
                                        {{"kind", kind}, {"name", owner}, {"controller", true}}};
  return pod;
}

Json mirror_pod(int number, const std::string& static_uid) {
  Json pod = pod_json(number);
  pod["metadata"]["annotations"]["kubernetes.io/config.mirror"] = static_uid;
  return pod;
}

TEST(PodReader, FindsWorkloadAndRevision) {
  const auto found = [](const Json& pod) {
    const CgroupNames names = read_pod(pod).names;
    return names.workload + " " + names.revision;
  };
  const auto revised = [](const char* hash) { return Json{{"controller-revision-hash", hash}}; };
  EXPECT_EQ(found(owned_pod("ReplicaSet", "my-web-5d8f", {{"pod-template-hash", "5d8f"}})),
            "my-web 5d8f");
  EXPECT_EQ(found(owned_pod("ReplicaSet", "web-77c", {{"rollouts-pod-template-hash", "77c"}})),
            "web 77c");
  EXPECT_EQ(found(owned_pod("ReplicaSet", "by-hand")), "by-hand ");
  EXPECT_EQ(found(owned_pod("StatefulSet", "my-db", revised("my-db-6b7"))), "my-db 6b7");
  EXPECT_EQ(found(owned_pod("DaemonSet", "agent", revised("9f4"))), "agent 9f4");
  EXPECT_EQ(found(owned_pod("Job", "backup-29412345")), "backup ");
  EXPECT_EQ(found(owned_pod("Job", "migrate-20260131")), "migrate-20260131 ");
  EXPECT_EQ(found(owned_pod("Node", "node-1")), "pod-1 ");
  EXPECT_EQ(found(pod_json(1)), "pod-1 ");
}

TEST(PodReader, WhatIsMadeAnewForEachRunKeepsItsName) {
  const auto found = [](const Json& pod) {
    const CgroupNames names = read_pod(pod).names;
    return names.workload + " " + names.revision;
  };
  Json config = owned_pod("ReplicationController", "web-7");
  config["metadata"]["annotations"] = {{"openshift.io/deployment-config.name", "web"},
                                       {"openshift.io/deployment-config.latest-version", "7"}};
  EXPECT_EQ(found(config), "web 7");
  EXPECT_EQ(found(owned_pod("ReplicaSet", "hello-00002-deployment-5d8f",
                            {{"pod-template-hash", "5d8f"},
                             {"serving.knative.dev/configuration", "hello"},
                             {"serving.knative.dev/revision", "hello-00002"}})),
            "hello hello-00002");
  EXPECT_EQ(found(owned_pod("Workflow", "build-x7k2p")), "build ");
  EXPECT_EQ(found(owned_pod("Workflow", "nightly-1767225600")), "nightly ");
  EXPECT_EQ(found(owned_pod("Job", "migrate-b4zq9")), "migrate ");
  EXPECT_EQ(found(owned_pod("Job", "load-users")), "load-users ");
  EXPECT_EQ(found(owned_pod("Job", "import-20260131", {{"app.kubernetes.io/name", "importer"}})),
            "importer ");
  Json bare = pod_json(1);
  bare["metadata"]["generateName"] = "runner-";
  EXPECT_EQ(found(bare), "runner ");
}

TEST(PodReader, KeepsOnlyAllowedLabels) {
  const Json pod = owned_pod("Job", "a", {{"app.kubernetes.io/name", "w\"eb"}, {"team", "x"}});
  EXPECT_THAT(read_pod(pod, {"app.kubernetes.io/name", "absent"}).names.pod_labels,
              testing::ElementsAre(testing::Pair("label_app_kubernetes_io_name", "w\"eb")));
  EXPECT_THROW(PodReader({"a.b", "a/b"}), UsageError);
}

TEST(PodReader, RefusesWhatIsNotKubernetes) {
  const PodReader reader({});
  for (const std::string& text : {std::string("<html>"), std::string("[]"),
                                  std::string(R"({"items":)"), std::string(100'000, '[')}) {
    EXPECT_THROW(reader.page(text), Error);
    EXPECT_THROW(reader.event(text), Error);
  }
  EXPECT_EQ(read_pod({{"metadata", {{"uid", 1}, {"ownerReferences", "x"}}}, {"status", 2}}).api_uid,
            "");
}

class PodTableTest : public testing::Test {
 protected:
  void update(const Json& pod) { table.update(read_pod(pod), now); }
  CgroupNames names(int pod, int container) { return table.names(container_path(pod, container)); }

  void pass(Duration time) {
    now += time;
    table.forget_expired(now);
  }

  Time now;
  PodTable table{5min};
};

TEST_F(PodTableTest, NamesEveryKindOfContainer) {
  Json pod = pod_json(1);
  pod["spec"]["initContainers"] = {{{"name", "setup"}, {"image", "setup:2"}}};
  pod["status"]["initContainerStatuses"].push_back(container_status("setup", 2));
  pod["status"]["ephemeralContainerStatuses"].push_back(container_status("debugger", 3));
  pod["status"]["containerStatuses"][0]["lastState"]["terminated"] = container_status("", 4);
  update(pod);
  EXPECT_EQ(names(1, 1), (CgroupNames{.workload = "pod-1",
                                      .pod_namespace = "shop",
                                      .pod = "pod-1",
                                      .container = "app",
                                      .pod_uid = pod_uid(1),
                                      .container_id = container_id(1),
                                      .image = "shop/app:1"}));
  EXPECT_EQ(names(1, 2).image, "setup:2");
  EXPECT_EQ(names(1, 3).container, "debugger");
  EXPECT_EQ(names(1, 4).container, "app");
  const CgroupNames pause = names(1, 5);
  EXPECT_EQ(pause.pod, "pod-1");
  EXPECT_EQ(pause.container, "");
  EXPECT_EQ(table.names("/kubepods/pod" + pod_uid(1)).pod, "pod-1");
  EXPECT_EQ(table.names(container_path(1, 1) + container_path(7, 7)).container, "app");
  EXPECT_EQ(names(2, 2).workload, pod_uid(2));
}

TEST_F(PodTableTest, VersionChangesOnlyWithNames) {
  Json pod = owned_pod("DaemonSet", "agent");
  update(pod);
  const uint64_t version = table.version();
  EXPECT_NE(version, 0U);
  pod["metadata"].erase("ownerReferences");
  pod["spec"]["containers"][0]["image"] = "shop/app:2";
  update(pod);
  pass(1h);
  EXPECT_EQ(table.version(), version);
  EXPECT_EQ(names(1, 1).workload, "agent");

  pod["status"]["containerStatuses"][0] = container_status("app", 2);
  update(pod);
  EXPECT_NE(table.version(), version);
  EXPECT_EQ(names(1, 1).image, "shop/app:1");
  EXPECT_EQ(names(1, 2).image, "shop/app:2");
}

TEST_F(PodTableTest, WhatEndedKeepsItsNameForTheRetention) {
  Json restarted = pod_json(1);
  for (const int number : {1, 2, 3}) update(pod_json(number));
  restarted["status"]["containerStatuses"][0] = container_status("app", 9);
  update(restarted);
  table.end(read_pod(pod_json(2)), now);
  table.end_all_but({pod_uid(1), pod_uid(2)}, now);
  pass(4min);
  for (const int number : {1, 2, 3}) EXPECT_EQ(names(number, number).container, "app");
  const uint64_t version = table.version();
  pass(2min);
  for (const int number : {1, 2, 3}) EXPECT_EQ(names(number, number).container, "");
  EXPECT_EQ(names(1, 9).container, "app");
  EXPECT_NE(table.version(), version);
}

TEST_F(PodTableTest, StaticPodOutlivesItsMirror) {
  const std::string hash(32, 'a');
  const Json first = mirror_pod(1, hash);
  Json second = first;
  second["metadata"]["uid"] = pod_uid(2);
  update(first);
  update(second);
  table.end(read_pod(first), now);
  pass(1h);
  const CgroupNames found = table.names("/kubepods/pod" + hash + "/" + container_id(1));
  EXPECT_EQ(found.pod, "pod-1");
  EXPECT_EQ(found.container, "app");
  EXPECT_EQ(found.pod_uid, hash);
}

TEST_F(PodTableTest, AnnotationCannotTakeAnotherPodsCgroups) {
  update(mirror_pod(2, pod_uid(1)));
  update(pod_json(1));
  update(mirror_pod(3, pod_uid(1)));
  EXPECT_EQ(names(1, 1).pod, "pod-1");
}

TEST_F(PodTableTest, FullTableForgetsWhatEndedFirst) {
  const auto add = [&](int number) {
    Pod pod{.api_uid = pod_uid(number), .names = {.pod = "named", .pod_uid = pod_uid(number)}};
    table.update(pod, now);
    return pod;
  };
  const int limit = PodTable::kMaxPods;
  for (int number = 0; number <= limit; ++number) add(number);
  EXPECT_EQ(names(limit, 0).pod, "");
  table.end(add(7), now + 1s);
  table.end(add(8), now);
  add(limit);
  EXPECT_EQ(names(limit, 0).pod, "named");
  EXPECT_EQ(names(7, 0).pod, "named");
  EXPECT_EQ(names(8, 0).pod, "");
}

}  // namespace
}  // namespace pmuscope::test
