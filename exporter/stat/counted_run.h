#pragma once

#include <memory>
#include <string>

#include "engine/engine.h"
#include "model/result.h"
#include "subject/observation.h"

namespace pmuscope {

// An engine that counts one target exactly. Of `options` it takes the paths and the excluded CPUs.
std::unique_ptr<Engine> start_counting(EngineOptions options, const std::string& events,
                                       const Target& target);

// Begins the observation, and counts until it ends.
StatResult count_run(const Subject& subject, Engine& engine, Observation& observation);

}  // namespace pmuscope
