#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/engine.h"
#include "model/result.h"
#include "stat/control_channel.h"
#include "subject/observation.h"

namespace pmuscope {

// An engine that counts one target exactly. Of `options` it takes the paths and the excluded CPUs.
std::unique_ptr<Engine> start_counting(EngineOptions options, const std::string& events,
                                       const Target& target);

// The part of a run that counts.
struct MeasuredPart {
  std::optional<Duration> delay = Duration::zero();  // nothing: it begins only when it is told to
  ControlChannel* control = nullptr;
};

// Begins the observation, and counts until it ends.
StatResult count_run(const Subject& subject, Engine& engine, Observation& observation,
                     const MeasuredPart& part = {});

}  // namespace pmuscope
