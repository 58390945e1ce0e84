#include "workloads/containers/container.h"

#include <gmock/gmock.h>

#include "unit/workloads/kubernetes/pod_json.h"
#include "workloads/containers/container_table.h"

namespace pmuscope::test {
namespace {

// "WORKLOAD REVISION" of a container as the engine lists it.
std::string listed_as(const std::string& name, const std::string& image, const Json& labels = {}) {
  const Json json = {{"Id", container_id(1)},
                     {"Names", {"/linker/alias", "/" + name}},
                     {"Image", image},
                     {"ImageID", "sha256:" + std::string(64, 'e')},
                     {"Labels", labels}};
  const Container container = read_listed_container(json.dump()).value_or(Container{});
  return workload_of_container(container) + " " + revision_of_container(container);
}

TEST(ContainerNames, AreTheServiceThenTheNameThenTheRepository) {
  EXPECT_EQ(
      listed_as("shop-web-2", "web:1",
                {{"com.docker.compose.project", "shop"}, {"com.docker.compose.service", "web"}}),
      "shop/web web:1");
  EXPECT_EQ(listed_as("shop_web.2.x7", "web:1", {{"com.docker.swarm.service.name", "shop_web"}}),
            "shop_web web:1");
  EXPECT_EQ(listed_as("web-" + pod_uid(1), "web:1", {{"com.hashicorp.nomad.alloc_id", pod_uid(1)}}),
            "web web:1");
  EXPECT_EQ(listed_as("billing_worker", "web:1"), "billing_worker web:1");
  EXPECT_EQ(listed_as("elastic_agent", "web:1"), "elastic_agent web:1");
  EXPECT_EQ(listed_as("eager_turing", "example.com:5000/shop/web:1"),
            "example.com:5000/shop/web example.com:5000/shop/web:1");
}

TEST(ContainerNames, ATagThatMovesIsToldApartByTheImagesId) {
  EXPECT_EQ(listed_as("web", "web"), "web web@eeeeeeeeeeee");
  EXPECT_EQ(listed_as("web", "web:latest"), "web web:latest@eeeeeeeeeeee");
}

TEST(ContainerNames, AreCutToTheLimit) {
  EXPECT_EQ(listed_as(std::string(10'000, 'n'), "i:1"), std::string(511, 'n') + " i:1");
}

TEST(ContainerTable, AFloodOfShortContainersCostsARunningOneNothing) {
  ContainerTable table;
  table.put({container_id(0), "service"});
  table.set_running(container_id(0), true);
  const int last = 3 * ContainerTable::kMaxContainers;
  for (int i = 1; i <= last; ++i) table.put({container_id(i), "job"});
  EXPECT_TRUE(table.find(container_id(0)));
  EXPECT_TRUE(table.find(container_id(last)));
  EXPECT_FALSE(table.find(container_id(1)));
}

}  // namespace
}  // namespace pmuscope::test
