#include "workloads/containers/container.h"

#include "workloads/api/json_fields.h"
#include "workloads/cgroups/name_shapes.h"
#include "workloads/containers/random_name.h"

namespace pmuscope {
namespace {

// Compose and ECS put a replica number or a task id in a container's name. The stable name of the
// service is in these pairs of labels.
constexpr std::array<std::pair<const char*, const char*>, 2> kServiceLabelPairs{{
    {"com.docker.compose.project", "com.docker.compose.service"},
    {"com.amazonaws.ecs.task-definition-family", "com.amazonaws.ecs.container-name"},
}};
constexpr const char* kSwarmServiceLabel = "com.docker.swarm.service.name";
constexpr const char* kNomadAllocationLabel = "com.hashicorp.nomad.alloc_id";

constexpr std::array kOtherKeys{"Action", "Actor", "Attributes", "Config", "ID",
                                "Id",     "Image", "ImageID",    "Labels", "Name",
                                "Names",  "Type",  "image",      "name"};

// Podman says "died" and "remove" where Docker says "die" and "destroy".
constexpr std::array<std::pair<std::string_view, ContainerEvent::Kind>, 7> kActions{{
    {"create", ContainerEvent::kCreated},
    {"start", ContainerEvent::kStarted},
    {"rename", ContainerEvent::kRenamed},
    {"die", ContainerEvent::kEnded},
    {"died", ContainerEvent::kEnded},
    {"destroy", ContainerEvent::kEnded},
    {"remove", ContainerEvent::kEnded},
}};

// The command, the environment and the other labels can hold secrets, and are dropped here.
Json parse_container_fields(std::string_view text) {
  static const std::set<std::string> wanted = [] {
    std::set<std::string> keys{kSwarmServiceLabel, kNomadAllocationLabel};
    keys.insert(kOtherKeys.begin(), kOtherKeys.end());
    for (const auto& [group, service] : kServiceLabelPairs) {
      keys.insert(group);
      keys.insert(service);
    }
    return keys;
  }();
  return parse_fields(text, wanted);
}

// The first digits of "sha256:ID", or of an id in digits alone. Empty for an image's name.
std::string_view short_image_id(std::string_view image) {
  if (image.starts_with("sha256:")) image = between("sha256:", image);
  const bool is_id = is_hex_id(image, kContainerIdLength) || is_hex_id(image, kShortIdLength);
  return is_id ? image.substr(0, kShortIdLength) : std::string_view();
}

// "REPOSITORY[:TAG][@DIGEST]", where the repository may start with "HOST:PORT/".
std::string_view repository_of(std::string_view image) {
  image = image.substr(0, image.find('@'));
  return image.substr(0, image.find(':', image.rfind('/') + 1));
}

bool is_latest(std::string_view image) {
  const std::string_view version = image.substr(repository_of(image).size());
  return !image.empty() && short_image_id(image).empty() &&
         (version.empty() || version == ":latest");
}

std::string service_of(const Json& labels, std::string_view name) {
  for (const auto& [group_label, service_label] : kServiceLabelPairs) {
    const std::string group = text_at(labels, group_label);
    const std::string service = text_at(labels, service_label);
    if (!group.empty() && !service.empty()) return group + '/' + service;
  }
  if (!text_at(labels, kNomadAllocationLabel).empty()) return std::string(before_uuid(name));
  return text_at(labels, kSwarmServiceLabel);
}

// Takes the fields as the engine wrote them, cleans them up and adds the service. Returns nothing
// if the id is not valid.
std::optional<Container> normalized(Container container, const Json& labels) {
  if (!is_hex_id(container.id, kContainerIdLength)) return std::nullopt;
  if (container.name.starts_with('/')) container.name.erase(0, 1);
  container.service = service_of(labels, container.name);
  container.image_id = std::string(short_image_id(container.image_id));
  return container;
}

// Docker also lists "/OTHER/ALIAS" for each container that links to this one.
std::string own_name(const Json& names) {
  for (const Json& each : names) {
    const std::string name = whole_text(each);
    if (name.find('/', 1) == name.npos) return valid_utf8(name.substr(0, kMaxFieldBytes));
  }
  return {};
}

}  // namespace

std::string workload_of_container(const Container& container) {
  if (!container.service.empty()) return container.service;
  if (!container.name.empty() && !is_random_name(container.name)) return container.name;
  if (const auto id = short_image_id(container.image); !id.empty()) return std::string(id);
  const std::string_view repository = repository_of(container.image);
  return repository.empty() ? container.id.substr(0, kShortIdLength) : std::string(repository);
}

std::string revision_of_container(const Container& container) {
  if (const auto id = short_image_id(container.image); !id.empty()) return std::string(id);
  if (container.image_id.empty() || !is_latest(container.image)) return container.image;
  return container.image + '@' + container.image_id;
}

// Docker lists a container with its image's id once the tag has moved on to another image.
bool needs_inspection(const Container& container) {
  return container.image_id.empty() ? is_latest(container.image)
                                    : !short_image_id(container.image).empty();
}

std::optional<Container> read_listed_container(std::string_view text) {
  const Json json = parse_container_fields(text);
  return normalized({.id = text_at(json, "Id"),
                     .name = own_name(member(json, "Names")),
                     .image = text_at(json, "Image"),
                     .image_id = text_at(json, "ImageID")},
                    member(json, "Labels"));
}

std::optional<Container> read_inspected_container(std::string_view text) {
  const Json json = parse_container_fields(text);
  const Json& config = member(json, "Config");
  return normalized({.id = text_at(json, "Id"),
                     .name = text_at(json, "Name"),
                     .image = text_at(config, "Image"),
                     .image_id = text_at(json, "Image")},
                    member(config, "Labels"));
}

std::optional<ContainerEvent> read_container_event(std::string_view text) {
  const Json json = parse_container_fields(text);
  const std::string action = text_at(json, "Action");
  const auto* const known =
      std::ranges::find_if(kActions, [&](const auto& each) { return each.first == action; });
  if (text_at(json, "Type") != "container" || known == kActions.end()) return std::nullopt;
  const Json& actor = member(json, "Actor");
  const Json& attributes = member(actor, "Attributes");  // the labels, and the name and image
  std::optional<Container> container = normalized({.id = text_at(actor, "ID"),
                                                   .name = text_at(attributes, "name"),
                                                   .image = text_at(attributes, "image")},
                                                  attributes);
  if (!container) return std::nullopt;
  return ContainerEvent{known->second, std::move(*container)};
}

}  // namespace pmuscope
