#pragma once

#include <span>
#include <string_view>

// How each interpreter reads its command line. Whatever is not listed here ends the search with no
// program, since the next word may be an option's value, inline code or an argument of that code.
namespace pmuscope {

// Options of one letter, which may be run together as in -uB.
struct LetterOptions {
  std::string_view plain;
  std::string_view valued;       // the value is the rest of the word, or else the next word
  std::string_view next_valued;  // the value is the next word; nothing may follow the letter
  std::string_view attached;     // the value is the rest of the word, which may be nothing
  std::string_view program;      // as `valued`, and the value is the program
};

// Options that are a whole word, in lists with spaces between them.
struct WordOptions {
  std::string_view plain;
  std::string_view prefixes;  // of words that hold their own value
  std::string_view valued;    // the value is the next word, or follows a '='
  std::string_view assigned;  // the value follows a '=', and is never the next word
  std::string_view module;    // as `valued`, and all of the value is the program
  std::string_view refused;   // beginnings that end the search, although `prefixes` covers them
  bool takes_underscores = false;  // in the place of the dashes within a name
};

struct InterpreterSyntax {
  std::string_view names;     // of the interpreter's executable
  std::string_view versions;  // a regular expression for what may follow a name, as in python3.12
  bool version_is_ambiguous = false;  // other programs have such names too, as node20
  LetterOptions letters;
  WordOptions words;
  bool script_follows_dashes = false;  // after --
  bool plus_is_option = false;         // as in sh +e
  bool runs_text_after_c = false;
  std::string_view suffixes;  // if there are any, a program's file ends with one
  // If a word's position is ambiguous, the word is taken only if it has one of these suffixes.
  std::string_view usual_suffixes;
  bool runs_classes = false;  // a class in a package is then taken too
};

std::span<const InterpreterSyntax> interpreter_syntaxes();

}  // namespace pmuscope
