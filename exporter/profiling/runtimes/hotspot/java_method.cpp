#include "profiling/runtimes/hotspot/java_method.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"
#include "profiling/symbols/symbol_lookup.h"

namespace pmuscope {
namespace {

constexpr uint16_t kHasLineTable = 1;
// A symbol's first bytes tell it from those that might take its place.
constexpr uint64_t kWitnessedSymbolBytes = 128;

// A class does not say which jar it came from, so packages are known by their names.
constexpr std::string_view kJavaLibrary =
    "java/ javax/ jdk/ sun/ com/sun/ kotlin/ scala/ clojure/lang/";
constexpr std::string_view kJavaPackages =
    "akka/ ch/qos/ com/amazonaws/ com/fasterxml/ com/google/ com/mongodb/ com/mysql/ com/squareup/ "
    "com/zaxxer/ groovy/ io/grpc/ io/ktor/ io/lettuce/ io/micrometer/ io/micronaut/ io/netty/ "
    "io/opentelemetry/ io/prometheus/ io/quarkus/ io/reactivex/ io/undertow/ io/vertx/ jakarta/ "
    "kotlinx/ net/bytebuddy/ okhttp3/ okio/ org/apache/ org/aspectj/ org/bouncycastle/ "
    "org/codehaus/ org/eclipse/ org/glassfish/ org/hibernate/ org/jboss/ org/jooq/ org/postgresql/ "
    "org/slf4j/ org/springframework/ org/yaml/ reactor/ redis/clients/ software/amazon/";

Ownership java_ownership(std::string_view klass) {
  const auto is_in = [&](std::string_view packages) {
    return std::ranges::any_of(split(packages, ' '),
                               [&](auto each) { return klass.starts_with(each); });
  };
  if (klass.starts_with("com/sun/tools/")) return Ownership::kPackage;
  // The JVM generates a class for each lambda, which only calls the method that has its body.
  if (is_in(kJavaLibrary) || has_any_part(klass, {"$$Lambda"})) return Ownership::kStandardLibrary;
  return is_in(kJavaPackages) ? Ownership::kPackage : Ownership::kOwn;
}

// A generated class has a counter or its address in its name, which would not last.
std::string java_class_name(std::string_view klass) {
  constexpr std::string_view kLambda = "$$Lambda";
  if (const size_t at = klass.find(kLambda); at != klass.npos)
    klass = klass.substr(0, at + kLambda.size());
  std::string name(klass.substr(0, std::min(klass.find("+0x"), klass.find("/0x"))));
  std::ranges::replace(name, '/', '.');
  return name;
}

// Removes one type from the start of a signature.
std::string take_java_type(std::string_view& signature) {
  constexpr std::string_view kLetters = "BCDFIJSZV";
  constexpr std::array kPrimitives = {"byte", "char",  "double",  "float", "int",
                                      "long", "short", "boolean", "void"};
  const size_t dimensions = signature.find_first_not_of('[');
  require_sense(dimensions != signature.npos);
  signature.remove_prefix(dimensions);
  const size_t primitive = kLetters.find(signature[0]);
  const size_t last = primitive != kLetters.npos ? 0 : signature.find(';');
  require_sense(primitive != kLetters.npos || (signature[0] == 'L' && last != signature.npos));
  std::string name =
      last == 0 ? kPrimitives.at(primitive) : java_class_name(signature.substr(1, last - 1));
  signature.remove_prefix(last + 1);
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

// Most entries are one byte, with a step in the bytecode and a step in the source.
LineTable read_java_lines(JvmNumbers numbers, uint64_t code_bytes) {
  constexpr uint8_t kLongEntry = 0xff;
  std::vector<std::pair<int64_t, int64_t>> rows;
  std::pair<int64_t, int64_t> row;
  for (uint8_t next = numbers.byte(); next != 0 && rows.size() < code_bytes;
       next = numbers.byte()) {
    row.first += next == kLongEntry ? numbers.signed_number() : next >> 3;
    row.second += next == kLongEntry ? numbers.signed_number() : next & 7;
    rows.push_back(row);
  }
  std::ranges::sort(rows);
  LineTable lines;
  for (const auto& [index, line] : rows) lines.add(index, line);
  return lines;
}

}  // namespace

std::string java_method_name(std::string_view klass, std::string_view name,
                             std::string_view signature) {
  require_sense(signature.starts_with('('));
  std::vector<std::string> parameters;
  for (signature.remove_prefix(1); !signature.starts_with(')');)
    parameters.push_back(take_java_type(signature));
  signature.remove_prefix(1);
  return fmt::format("{} {}.{}({})", take_java_type(signature), java_class_name(klass), name,
                     fmt::join(parameters, ", "))
      .substr(0, kMaxSymbolBytes);
}

std::shared_ptr<JavaMethod> read_java_method(const JvmLayout& layout, uint64_t address,
                                             RemoteMemory& memory, bool wants_lines) {
  const JvmLayout::Method& in = layout.method;
  auto method = std::make_shared<JavaMethod>();
  const auto text_of = [&](uint64_t symbol, bool is_witness) {
    const uint64_t length = memory.at<uint16_t>(symbol + in.symbol_length);
    if (is_witness)
      method->witness(memory, symbol + in.symbol_text, std::min(length, kWitnessedSymbolBytes));
    return memory.bytes(symbol + in.symbol_text, length);
  };
  const uint64_t constant = method->witness_word(memory, address + in.constant_part);
  const uint64_t pool = method->witness_word(memory, constant + in.pool);
  const auto entry_for = [&](uint64_t index_address) {
    return pool + in.pool_bytes + memory.at<uint16_t>(index_address) * sizeof(uint64_t);
  };
  memory.prefetch(
      {pool + in.holder, entry_for(constant + in.name), entry_for(constant + in.signature)});
  const uint64_t holder = method->witness_word(memory, pool + in.holder);
  memory.prefetch({holder + in.class_name, memory.word(entry_for(constant + in.name)),
                   memory.word(entry_for(constant + in.signature))});
  const std::string klass = text_of(method->witness_word(memory, holder + in.class_name), true);
  const std::string name =
      text_of(method->witness_word(memory, entry_for(constant + in.name)), true);
  const std::string signature = text_of(memory.word(entry_for(constant + in.signature)), false);

  // A class that was compiled without debug information has no name for its source file.
  const uint64_t file_index = (layout.major == 11 ? holder : pool) + in.source_file;
  const std::string file = memory.at<uint16_t>(file_index) == 0
                               ? java_class_name(klass.substr(klass.rfind('/') + 1)) + ".class"
                               : text_of(memory.word(entry_for(file_index)), false);
  ScriptFunction function{
      .name = java_method_name(klass, name, signature),
      .file = (klass.substr(0, klass.rfind('/') + 1) + file).substr(0, kMaxSymbolBytes),
      .ownership = java_ownership(klass),
      .code = constant + in.constant_bytes};
  method->code_bytes = memory.at<uint16_t>(constant + in.code_size);
  if (wants_lines && (memory.at<uint16_t>(constant + in.flags) & kHasLineTable) != 0) {
    function.lines =
        read_java_lines({layout, memory, function.code + method->code_bytes}, method->code_bytes);
  }
  method->function = std::make_shared<const ScriptFunction>(std::move(function));
  return method;
}

}  // namespace pmuscope
