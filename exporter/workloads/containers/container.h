#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pmuscope {

// What is kept of a container of Docker or Podman. All of it is fit for labels.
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

// Whether its names are poorer than those that an inspection would give.
bool needs_inspection(const Container& container);

struct ContainerEvent {
  enum Kind { kCreated, kStarted, kRenamed, kEnded };

  Kind kind;
  Container container;
};

// Each reads one object of the engine's JSON. They give nothing if it has no container's id or is
// an event of another kind, and throw Error if it nests too deep.
std::optional<Container> read_listed_container(std::string_view text);
std::optional<Container> read_inspected_container(std::string_view text);
std::optional<ContainerEvent> read_container_event(std::string_view text);

}  // namespace pmuscope
