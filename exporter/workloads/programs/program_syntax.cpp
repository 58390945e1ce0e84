#include "workloads/programs/program_syntax.h"

namespace pmuscope {
namespace {

constexpr InterpreterSyntax kPython = {
    .names = "python pypy platform-python",
    .versions = R"([23](\.?[0-9]{1,2})?[dmtu]{0,3}(-dbg)?)",
    .letters = {.plain = "bBdEiIOPqRsStuvx", .valued = "WX", .program = "m"},
    .words = {.valued = "--check-hash-based-pycs"},
    .script_follows_dashes = true,
    .runs_text_after_c = true,
    .usual_suffixes = ".py .pyc .pyz"};

// -jar takes no value: it says that the first word after the options is a jar. An @file ends the
// search, because it may hold the main class. So does a restored checkpoint, which has its own.
constexpr InterpreterSyntax kJava = {
    .names = "java",
    .words = {.plain = "-jar -server -client -d64 -ea -da -esa -dsa -enableassertions "
                       "-disableassertions -enablesystemassertions -disablesystemassertions "
                       "-verbose -verbosegc -noverify -showversion --show-version "
                       "--show-module-resolution --enable-preview",
              .prefixes = "-D -X -agentlib: -agentpath: -javaagent: -splash: -verbose: -ea: -da: "
                          "-enableassertions: -disableassertions:",
              .valued = "-cp -classpath --class-path -p --module-path --upgrade-module-path "
                        "--add-modules --limit-modules --add-reads --add-exports --add-opens "
                        "--patch-module --enable-native-access --source",
              .assigned = "--illegal-access --illegal-native-access --finalization "
                          "--sun-misc-unsafe-memory-access",
              .module = "-m --module",
              .refused = "-XX:CRaCRestoreFrom"},
    .usual_suffixes = ".jar .war .java",
    .runs_classes = true};

// Options such as --snapshot-blob and --run take the script's place, so an unknown one ends the
// search even if it holds its own value.
constexpr InterpreterSyntax kNode = {
    .names = "node nodejs",
    .versions = "[1-9][0-9]",
    .version_is_ambiguous = true,
    .words = {.plain = "--abort-on-uncaught-exception --allow-addons --allow-child-process "
                       "--allow-wasi --allow-worker --cpu-prof --disable-wasm-trap-handler "
                       "--disallow-code-generation-from-strings --enable-fips "
                       "--enable-source-maps --experimental-import-meta-resolve "
                       "--experimental-json-modules --experimental-modules "
                       "--experimental-permission --experimental-sqlite --experimental-strip-types "
                       "--experimental-transform-types --experimental-vm-modules "
                       "--experimental-wasm-modules --experimental-websocket --expose-gc "
                       "--force-fips --frozen-intrinsics --harmony --heap-prof "
                       "--insecure-http-parser --inspect --inspect-brk --inspect-wait "
                       "--interpreted-frames-native-stack --jitless --openssl-legacy-provider "
                       "--optimize-for-size --pending-deprecation "
                       "--perf-basic-prof --perf-basic-prof-only-functions --perf-prof "
                       "--permission --preserve-symlinks --preserve-symlinks-main --prof "
                       "--report-compact --report-on-fatalerror --report-on-signal "
                       "--report-uncaught-exception --throw-deprecation --tls-min-v1.0 "
                       "--tls-min-v1.1 --tls-min-v1.2 --tls-min-v1.3 --trace-deprecation "
                       "--trace-exit --trace-gc --trace-sync-io --trace-uncaught --trace-warnings "
                       "--use-bundled-ca --use-openssl-ca --use-strict --watch --zero-fill-buffers",
              .prefixes = "--no-",
              .valued = "-r --require --import --loader --experimental-loader -C --conditions "
                        "--env-file --env-file-if-exists --title --inspect-port "
                        "--max-http-header-size --unhandled-rejections --dns-result-order "
                        "--disable-warning --icu-data-dir --openssl-config --watch-path",
              .assigned = "--allow-fs-read --allow-fs-write --cpu-prof-dir --cpu-prof-interval "
                          "--cpu-prof-name --debug-port --diagnostic-dir --disable-proto "
                          "--es-module-specifier-resolution --experimental-default-type "
                          "--experimental-policy --experimental-specifier-resolution "
                          "--gc-interval --heap-prof-dir --heap-prof-interval --heap-prof-name "
                          "--heapsnapshot-near-heap-limit --heapsnapshot-signal --http-parser "
                          "--initial-heap-size --initial-old-space-size --inspect --inspect-brk "
                          "--inspect-publish-uid --inspect-wait --localstorage-file --logfile "
                          "--max-heap-size --max-old-space-size --max-old-space-size-percentage "
                          "--max-semi-space-size --min-semi-space-size "
                          "--network-family-autoselection-attempt-timeout --policy-integrity "
                          "--redirect-warnings --report-dir --report-directory --report-filename "
                          "--report-signal --secure-heap --secure-heap-min --stack-size "
                          "--stack-trace-limit --tls-cipher-list --tls-keylog "
                          "--trace-event-categories --trace-event-file-pattern --use-largepages "
                          "--v8-pool-size",
              .takes_underscores = true},
    .script_follows_dashes = true,
    .usual_suffixes = ".js .cjs .mjs .ts"};

// The digits are the values of -0 and -W.
constexpr InterpreterSyntax kRuby = {
    .names = "ruby",
    .versions = R"([1-9]\.?[0-9](\.[0-9]{1,2})?)",
    .letters = {.plain = "acdlnpsSUvwW01234567", .valued = "CEIrX", .attached = "Fix"},
    .words = {.plain = "--debug --verbose --jit --mjit --rjit --yjit --zjit -Ku",
              .prefixes = "-W: --enable- --disable- --jit- --mjit- --rjit- --yjit- --zjit-",
              .valued = "--enable --disable --encoding --external-encoding --internal-encoding "
                        "--backtrace-limit",
              .assigned = "--crash-report --parser"},
    .script_follows_dashes = true,
    .usual_suffixes = ".rb"};

// The digits are the values of -0 and -l.
constexpr InterpreterSyntax kPerl = {
    .names = "perl",
    .versions = R"(5(\.[0-9]{1,2}){0,2}(-[a-z0-9_]+-linux-gnu[a-z]*)?)",
    .letters = {.plain = "acflnpsStTUwWX01234567", .valued = "I", .attached = "CFimMx"},
    .words = {.prefixes = "-d:"},
    .script_follows_dashes = true,
    .usual_suffixes = ".pl"};

// After --, the script comes from standard input.
constexpr InterpreterSyntax kPhp = {
    .names = "php",
    .versions = R"([5-9](\.?[0-9])?)",
    .letters = {.plain = "CeHnq", .valued = "cdStz", .program = "fF"},
    .words = {.plain = "--no-php-ini --no-header", .valued = "--define --php-ini"},
    .usual_suffixes = ".php .phar"};

// The suffixes leave out the SDK's commands, such as `dotnet build`.
constexpr InterpreterSyntax kDotnet = {
    .names = "dotnet",
    .words = {.plain = "exec",
              .valued = "--additionalprobingpath --additional-deps --depsfile --fx-version "
                        "--roll-forward --runtimeconfig"},
    .suffixes = ".dll .exe",
    .usual_suffixes = ".dll .exe"};

constexpr InterpreterSyntax kBash = {
    .names = "bash",
    .letters = {.plain = "abBCeEfhHiklmnpPrtTuvx", .next_valued = "oO"},
    .words = {.plain = "--login --noediting --noprofile --norc --posix --restricted --verbose",
              .valued = "--init-file --rcfile"},
    .script_follows_dashes = true,
    .plus_is_option = true,
    .runs_text_after_c = true,
    .usual_suffixes = ".sh .bash"};

// Lists only the letters that take no value in any of these shells.
constexpr InterpreterSyntax kShell = {.names = "sh dash ash ksh ksh93 mksh zsh",
                                      .letters = {.plain = "aCefhilmnpruvx", .next_valued = "o"},
                                      .script_follows_dashes = true,
                                      .plus_is_option = true,
                                      .runs_text_after_c = true,
                                      .usual_suffixes = ".sh"};

constexpr InterpreterSyntax kSyntaxes[] = {kPython, kJava,   kNode, kRuby, kPerl,
                                           kPhp,    kDotnet, kBash, kShell};

}  // namespace

std::span<const InterpreterSyntax> interpreter_syntaxes() { return kSyntaxes; }

}  // namespace pmuscope
