// The grammar from which random programs are generated. The text of a rule is Tiger source with
// these directives in it:
//
//   $name          expands a rule of the nonterminal `name`
//   @x             a unique identifier, the same for each @x in the rule
//   `names: text`  adds the rule `text` to each nonterminal in `names` until the scope ends; this
//                  makes variables, functions and `break` available
//   #( ... #)      a scope; every rule is a scope too, unless its nonterminal is a declaration
//   #{ ... #}      the scope of a function body; rules added after it have the cost of that body
//   #8             the rest of the scope executes at most 8 times
//
// Nonterminals are more specific than Tiger's types, and every rule preserves the invariant of its
// nonterminal. Therefore programs are well typed and seldom fail a run-time check:
//
//   int, pure                       any int; `pure` has no side effect, so a loop that contains
//                                   it can be vectorised
//   index, count, length            0..n-1, 0..5 and 0..40
//   shortString, string, anyString  at most 300 bytes, at most 600, and unbounded (so never stored)
//   ints, strings, nodes, matrix    arrays of at least n elements
//   node, nodeOrNil, vec            records; the `next` fields of nodes may form cycles
//   ...Ref, ...Var                  an lvalue to subscript or select from, and an assignable one
//   offByOne                        empty or, rarely, " + 1"
//
// KernelRules.cpp lists the nonterminals of kernel programs. An expression rule is parenthesised
// unless it is atomic, and each nonterminal of a general program has a rule without nonterminals.
#pragma once

#include <span>
#include <string_view>

namespace dtiger {

struct Production {
  std::string_view nonterminal;
  int weight;
  std::string_view text;
};

std::span<const Production> getProgramRules();
std::span<const Production> getExpressionRules();
std::span<const Production> getStringRules();
std::span<const Production> getLibraryRules();
std::span<const Production> getStatementRules();
std::span<const Production> getLoopRules();
std::span<const Production> getDeclarationRules();
std::span<const Production> getKernelRules();
std::span<const Production> getCallKernelRules();
std::span<const Production> getNestKernelRules();
std::span<const Production> getArrayKernelRules();
std::span<const Production> getBoundedRules();
std::span<const Production> getChainRules();

// Half of the programs have these rules too.
std::span<const Production> getClosureRules();
std::span<const Production> getClassRules();
std::span<const Production> getClosureKernelRules();
std::span<const Production> getClassKernelRules();
std::span<const Production> getDispatchKernelRules();
std::span<const Production> getBoundedClosureRules();

} // namespace dtiger
