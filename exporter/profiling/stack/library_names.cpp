#include "profiling/stack/library_names.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <unordered_set>

#include "base/text.h"
#include "profiling/stack/short_names.h"

namespace pmuscope {
namespace {

using Texts = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Texts beginnings) {
  return std::ranges::any_of(beginnings, [&](auto each) { return text.starts_with(each); });
}

bool contains_any(std::string_view text, Texts parts) {
  return std::ranges::any_of(parts, [&](auto each) { return text.find(each) != text.npos; });
}

// A list of words with spaces between them, for many lookups.
class WordSet {
 public:
  explicit WordSet(std::string_view words) {
    for (const std::string_view word : split(words, ' ')) words_.insert(word);
  }

  bool has(std::string_view word) const { return words_.contains(word); }

 private:
  std::unordered_set<std::string_view> words_;
};

// The inner functions of glibc 2.36, musl 1.2 and libgcc that do enough work to be sampled, unless
// a prefix covers them. They are the local symbols of `nm libc.a`.
constexpr std::string_view kInnerCFunctions =
    // glibc: printf and stdio.
    "buffered_vfprintf printf_positional group_number hack_digit outstring_func locked_vfxprintf "
    "outstring_converted_wide_string new_do_write save_for_backup enlarge_userbuf "
    "char_buffer_add_slow "
    // Memory, strings, numbers and time.
    "systrim munmap_chunk mremap_chunk unlink_chunk new_heap alloc_new_heap alloc_perturb "
    "int_mallinfo ptmalloc_init msort_with_tmp two_way_long_needle critical_factorization "
    "str_to_mpn round_and_return round_away internal_fnmatch internal_fnwmatch ext_match "
    "glob_in_dir ranged_convert ydhms_diff tzset_internal compute_change day_of_the_week "
    "maybe_split_for_insert tdestroy_recurse trecurse with_errno with_errnof xflow xflowf "
    // Regular expressions.
    "re_acquire_state re_acquire_state_context re_compile_fastmap_iter re_compile_internal "
    "re_dfa_add_node re_search_internal re_search_stub re_string_context_at re_string_reconstruct "
    "re_string_realloc_buffers build_trtable build_wcs_buffer build_wcs_upper_buffer "
    "build_upper_buffer calc_eclosure_iter check_halt_state_context check_node_accept "
    "check_node_accept_bytes check_subexp_matching_top clean_state_log_if_needed "
    "merge_state_with_log sift_states_backward update_cur_sifted_state transit_state_bkref "
    "parse_reg_exp peek_token_bracket create_token_tree free_dfa_content match_ctx_clean "
    // Threads, names and the start.
    "start_thread clone3 do_futex_wait gaih_inet_serv gaih_getanswer_slice getanswer_r "
    "rfc3484_sort send_dg send_vc getifaddrs_internal inet_pton4 inet_pton6 inet_aton_end "
    "call_init call_fini handle_intel handle_amd intel_check_word update_active "
    "init_cpu_features frame_dummy register_tm_clones deregister_tm_clones "
    // musl.
    "printf_core wprintf_core fmt_fp pop_arg sn_write sw_write decfloat scanexp strtox wcstox "
    "alloc_slot nontrivial_free default_malloc allzerop trinkle wrapper_cmp twoway_strstr "
    "twoway_memmem fnmatch_internal pat_next do_tzset rule_to_secs locking_getc locking_putc "
    "name_from_dns name_from_hosts sccp cgt_init static_init_tls libc_start_init "
    "libc_start_main_stage2 libc_exit_fini start_c11 strlcpy strlcat "
    // libgcc's unwinder, which C++ exceptions run.
    "execute_cfa_program execute_stack_op uw_frame_state_for uw_init_context_1 "
    "uw_install_context_1 uw_update_context_1 read_encoded_value read_encoded_value_with_base "
    "base_of_encoded_value get_cie_encoding classify_object_over_fdes linear_search_fdes add_fdes "
    "frame_downheap frame_heapsort fde_single_encoding_compare fde_mixed_encoding_compare";

// Likewise, but with names that anyone might choose.
constexpr std::string_view kPlainInnerCFunctions =
    "read_int create_thread extend_buffers check_arrival register_state free_state free_tree "
    "parse_expression parse_branch peek_token duplicate_node search_object "
    "pad out fmt_u getint sift cycle enframe get_meta alloc_group free_group string_read casemap "
    "parse_atom parse_bracket match_bracket close_file";

// The first elements of the import paths in Go's standard library, and of generated functions.
constexpr std::string_view kGoPackages =
    "archive bufio bytes cmp compress container context crypto database debug embed encoding "
    "errors expvar flag fmt go hash html image index internal io iter log maps math mime net os "
    "path plugin reflect regexp runtime slices sort strconv strings structs sync syscall testing "
    "text time type type: unicode unique vendor weak";

// Allocators, and the parts of Go's runtime that are written in assembly or C and have no package.
constexpr std::string_view kRuntimeFunctions =
    "malloc calloc realloc free aeshashbody cmpbody countbody indexbody indexbytebody memeqbody "
    "gogo callRet gcWriteBarrier gosave_systemstack_switch setg_gcc crosscall1 crosscall2 "
    "crosscall_amd64 threadentry p256MulInternal p256SqrInternal p256SubInternal";

// Compilers name the copies and parts of a C function like "sort.part.0".
std::string_view without_clone_suffix(std::string_view name) {
  const size_t dot = name.find('.');
  const bool is_clone =
      dot != name.npos &&
      starts_with_any(name.substr(dot), {".part.", ".isra.", ".constprop.", ".cold", ".lto_priv.",
                                         ".llvm.", ".localalias", ".__uniq."});
  return is_clone ? name.substr(0, dot) : name;
}

// A Go function is named by its import path, as in "net/http.(*conn).serve". A module may have a
// path such as "shop/cart" or "go.uber.org/zap", so only the whole first element tells.
bool is_in_go_library(std::string_view name) {
  static const WordSet packages(kGoPackages);
  if (name.find('.') == name.npos) return false;
  const std::string_view path = name.substr(0, name.find_first_of("(["));
  const size_t slash = path.find('/');
  const bool is_generated = starts_with_any(name, {"type:.", "type.."});
  return packages.has(
             path.substr(0, slash == path.npos || is_generated ? path.find('.') : slash)) ||
         name.starts_with("golang.org/x/sys/");
}

// "<A as B>::f" is the user's if the type A or the trait B is. A type without a path is built in,
// or is a parameter.
bool is_in_rust_library(std::string_view name) {
  const auto is_standard = [](std::string_view path) {
    return starts_with_any(path, {"std::", "core::", "alloc::", "hashbrown::"});
  };
  if (!name.starts_with('<') || name.find(">::") == name.npos) return is_standard(name);
  const std::string_view scope = name.substr(1, name.find(">::") - 1);
  return std::ranges::all_of(split(scope, ' '), [&](std::string_view word) {
    return word.find("::") == word.npos || is_standard(trimmed(word, "&*[("));
  });
}

bool is_interpreter_library(std::string_view file_name) {
  return starts_with_any(file_name, {"libruby", "libpython", "libperl.", "libphp", "liblua"});
}

bool is_libuv_function(std::string_view name) {
  return name.starts_with("uv_") && !contains_any(name, {"::", "("});
}

}  // namespace

bool is_loaded_library(std::string_view file_name) {
  return contains_any(file_name, {".so", ".node"}) && !is_interpreter_library(file_name);
}

bool is_system_library(const CodeSource& source) {
  if (!is_loaded_library(source.name)) return false;
  if (contains_any(source.path, {"-packages/", "/node_modules/", "/gems/"})) return false;
  return starts_with_any(source.path, {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"}) ||
         starts_with_any(source.name,
                         {"ld-", "libc.so", "libm.so", "libstdc++.", "libc++", "libgcc_s.",
                          "libjvm.", "libjli.", "libjava.", "libnio.", "libcoreclr.", "libnode.",
                          "libuv.", "libjemalloc.", "libtcmalloc", "libmimalloc."});
}

bool is_installed_library(const CodeSource& source) {
  return is_loaded_library(source.name) &&
         contains_any(source.path, {"/lib/", "/lib64/", "-packages/", "/node_modules/", "/gems/"});
}

bool is_system_source_file(std::string_view path) {
  return starts_with_any(path, {"/usr/include/", "/usr/lib/gcc/", "/usr/lib/llvm", "/rustc/"});
}

bool is_node(std::string_view file_name, std::string_view function) {
  return (file_name == "node" || file_name == "nodejs") &&
         (starts_with_any(function, {"v8::", "Builtins_", "node::Start("}) ||
          is_libuv_function(function));
}

bool is_runtime_function(std::string_view name) {
  static const WordSet functions(kRuntimeFunctions);
  if (name.ends_with("@plt")) return true;
  const std::string bare = short_name(without_clone_suffix(name));
  // Only C++ has parameters in its names, and there "core" and "alloc" are anyone's namespaces.
  const bool is_cpp = name.ends_with(')') || contains_any(name, {") const", ") [clone"});
  return functions.has(bare) || is_libuv_function(name) ||
         (!is_cpp && (is_in_rust_library(bare) || is_in_go_library(bare))) ||
         starts_with_any(bare, {"__", "_start", "_int_", "_IO_", "_dl_", "_Unwind_", "std::",
                                "operator new", "operator delete", "je_", "_rjem_", "mi_", "_mi_",
                                "tcmalloc::", "_cgo_", "x_cgo_", "v8::", "cppgc::", "Builtins_"});
}

bool is_jit_runtime(std::string_view name) {
  return starts_with_any(name, {"Builtin:", "BytecodeHandler:", "Stub:", "RegExp", "Interpreter",
                                "StubRoutines", "I2C/C2I", "stub<"}) ||
         contains_any(name, {" node:", "[System.", "<frozen "}) || name.ends_with("_stub") ||
         name.ends_with(" chunks") || name.ends_with("Blob") || name.ends_with("_Java") ||
         starts_with_any(short_name(name), {"java.", "jdk.", "sun."});
}

InCLibrary is_in_c_library(std::string_view name) {
  static const WordSet inner(kInnerCFunctions);
  static const WordSet plain(kPlainInnerCFunctions);
  // The public functions are taken to be those of the libraries that we run with.
  static const std::array libraries = {::dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD),
                                       ::dlopen("libm.so.6", RTLD_LAZY | RTLD_NOLOAD)};
  name = without_clone_suffix(name);
  if (name.empty() || name.find_first_of(".:(") != name.npos) return InCLibrary::kNo;
  if (plain.has(name)) return InCLibrary::kPerhaps;
  const auto exports_it = [&](void* library) {
    return library && ::dlsym(library, std::string(name).c_str()) != nullptr;
  };
  const bool is_in_it =
      inner.has(name) ||
      starts_with_any(
          name, {"sysmalloc", "malloc_", "tcache_", "arena_get", "re_node_set_", "tre_", "_itoa",
                 "_fitoa", "_i18n_", "_mid_memalign", "_quicksort", "_nl_", "_nss_", "_dlfo_"}) ||
      std::ranges::any_of(libraries, exports_it);
  return is_in_it ? InCLibrary::kYes : InCLibrary::kNo;
}

}  // namespace pmuscope
