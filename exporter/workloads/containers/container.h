#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pmuscope {

// The fields of a Docker or Podman container that pmuscope keeps. Each is a valid label value.
struct Container {
  std::string id;
  std::string name;
  std::string service;   // what Compose or another manager runs it as, if any
  std::string image;     // as the user wrote it, or else its id
  std::string image_id;  // the first digits; empty if unknown, as in an event

  bool operator==(const Container&) const = default;
};

// Never empty.
std::string workload_of_container(const Container& container);

// The image, with its id if the tag does not tell one build from the next.
std::string revision_of_container(const Container& container);

// Whether the container's image name or image id is missing, and inspecting it would supply that.
bool needs_inspection(const Container& container);

struct ContainerEvent {
  enum Kind { kCreated, kStarted, kRenamed, kEnded };

  Kind kind;
  Container container;
};

// Each function reads one object of the engine's JSON. It returns nothing if the object has no
// container id or is another kind of event, and throws Error if the object nests too deep.
std::optional<Container> read_listed_container(std::string_view text);
std::optional<Container> read_inspected_container(std::string_view text);
std::optional<ContainerEvent> read_container_event(std::string_view text);

}  // namespace pmuscope
