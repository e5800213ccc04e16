// Tiger's grammar. The semantic actions only call ASTBuilder.
//
// There are no error productions: the parser aborts at a syntax error. Error recovery then repairs
// the token sequence, validating each repair with the same parse tables, and the parser runs again.

%require "3.8"
%expect 0
%define api.pure full
%define api.token.raw
%define api.token.prefix {Bison}
%define api.location.type {dtiger::ParserLocation}
%define parse.error custom
%locations
%param {dtiger::ASTBuilder &builder}

%code top {
#include "ASTBuilder.h"
#include "Automaton.h"

#include "dtiger/support/Limits.h"

using namespace dtiger;

#define YYLTYPE_IS_TRIVIAL 1
#define YYLLOC_DEFAULT(merged, symbols, count) \
  ((merged) = ParserLocation::mergeSymbols(symbols, count))
// A nesting level pushes fewer than 12 symbols, so the parse stack overflows only beyond the depth
// limit.
#define YYMAXDEPTH (12 * maxExpressionDepth)
#define yyparse parseTiger
}

%union {
  dtiger::Expr *expr;
  dtiger::Decl *decl;
  dtiger::TypeName *typeName;
  dtiger::TypeExpr *typeExpr;
  dtiger::ListStart list;
  dtiger::DeclList decls;
}

%code {
static int yylex(YYSTYPE *, ParserLocation *location, ASTBuilder &builder) {
  return static_cast<int>(builder.getNextToken(*location));
}
// Called only when the parse stack overflows.
static void yyerror(ParserLocation *location, ASTBuilder &builder, const char *) {
  builder.reportExpressionTooDeep(*location);
}
}

%token EndOfFile 0 "end of file"
%token Identifier "name" Integer "integer" String "string" Import "import" Primitive "primitive"
%token Class "class" Extends "extends" Method "method" New "new"
%token MissingExpr "missing expression" StartOfImport "start of import"
%token Array "array" Break "break" Do "do" Else "else" End "end" For "for" Function "function"
%token If "if" In "in" Let "let" Nil "nil" Of "of" Then "then" To "to" Type "type" Var "var"
%token While "while"
%token LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
%token Comma "," Colon ":" Semicolon ";" Dot "." Assign ":="
%token Plus "+" Minus "-" Star "*" Slash "/"
%token Equal "=" NotEqual "<>" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">=" And "&" Or "|"
%token Arrow "->"

// Lowest precedence first. A construct that ends in an expression extends as far right as possible.
%precedence TrailingExpr
%precedence "else"
%left "|"
%left "&"
%nonassoc "=" "<>" "<" "<=" ">" ">="
%left "+" "-"
%left "*" "/"
%precedence Negation

%type <expr> exp recovery_scope lvalue compound_lvalue call sequence
%type <decl> dec member
%type <typeName> annotation superclass
%type <typeExpr> ty arrow
%type <list> members arrow_params tys
%type <list> exps nonempty_exps args nonempty_args inits nonempty_inits fields nonempty_fields
%type <decls> decs nonempty_decs

%%

file:
  recovery_scope                        { builder.finishProgram(@$, $1); }
| decs                                  { builder.finishProgram(@$, $1); }
| StartOfImport decs                    { builder.finishImport(@$, $2); }
;

// Limits error propagation: a syntax error outside this expression does not set its containsErrors.
recovery_scope: exp %prec TrailingExpr { $$ = builder.finishRecoveryScope(@$, $1); } ;

exp:
  "nil"                                 { $$ = builder.createLeaf<NilExpr>(@$); }
| "break"                               { $$ = builder.createLeaf<BreakExpr>(@$); }
| MissingExpr                           { $$ = builder.createLeaf<ErrorExpr>(@$); }
| Integer                               { $$ = builder.createIntExpr(@$); }
| String                                { $$ = builder.createStringExpr(@$); }
| lvalue
| lvalue ":=" exp %prec TrailingExpr
    { $$ = builder.createNode<AssignExpr>(@$, $1, @2.begin, $3); }
| call
| "new" Identifier                      { $$ = builder.createNewExpr(@$, @2); }
| "function" "(" fields ")" annotation "=" recovery_scope
    { $$ = builder.createFunctionExpr(@$, @1, $3, @4.end, $5, $7); }
| Identifier "{" inits "}"              { $$ = builder.createRecordExpr(@$, @1, $3); }
| Identifier "[" exp "]" "of" exp %prec TrailingExpr
    { $$ = builder.createNode<ArrayExpr>(@$, builder.createIdentifier(@1), $3, $6); }
| sequence
| "-" exp %prec Negation                { $$ = builder.createNode<NegateExpr>(@$, $2); }
| exp "+" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Add, @2, $3); }
| exp "-" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Sub, @2, $3); }
| exp "*" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Mul, @2, $3); }
| exp "/" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Div, @2, $3); }
| exp "=" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Eq, @2, $3); }
| exp "<>" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Ne, @2, $3); }
| exp "<" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Lt, @2, $3); }
| exp "<=" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Le, @2, $3); }
| exp ">" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Gt, @2, $3); }
| exp ">=" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Ge, @2, $3); }
| exp "&" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::And, @2, $3); }
| exp "|" exp
    { $$ = builder.createBinaryExpr(@$, $1, BinaryOp::Or, @2, $3); }
| "if" exp "then" recovery_scope %prec TrailingExpr
    { $$ = builder.createNode<IfExpr>(@$, $2, $4, nullptr); }
| "if" exp "then" recovery_scope "else" recovery_scope
    { $$ = builder.createNode<IfExpr>(@$, $2, $4, $6); }
| "while" exp "do" recovery_scope       { $$ = builder.createNode<WhileExpr>(@$, $2, $4); }
| "for" Identifier ":=" exp "to" exp "do" recovery_scope
    { $$ = builder.createForExpr(@$, @2, $4, $6, $8); }
| "let" decs "in" exps "end"
    { $$ = builder.createLetExpr(@$, $2, {@3.begin, @5.end}, $4); }
;

sequence: "(" exps ")" { $$ = builder.createSeqExpr(@$, $2); } ;

call:
  Identifier "(" args ")"               { $$ = builder.createCallExpr(@$, @1, $3); }
| compound_lvalue "(" args ")"          { $$ = builder.createCallExpr(@$, $1, $3); }
| call "(" args ")"                     { $$ = builder.createCallExpr(@$, $1, $3); }
| sequence "(" args ")"                 { $$ = builder.createCallExpr(@$, $1, $3); }
;

// `a[i]` has its own rule to avoid a shift/reduce conflict with `a[i] of v` after `a`.
lvalue:
  Identifier                            { $$ = builder.createVarExpr(@1); }
| compound_lvalue
;
compound_lvalue:
  lvalue "." Identifier
    { $$ = builder.createNode<FieldExpr>(@$, $1, builder.createIdentifier(@3)); }
| Identifier "[" exp "]"
    { $$ = builder.createNode<IndexExpr>(@$, builder.createVarExpr(@1), $3); }
| compound_lvalue "[" exp "]"           { $$ = builder.createNode<IndexExpr>(@$, $1, $3); }
;

exps: %empty { $$ = builder.exprs.startList(); } | nonempty_exps ;
nonempty_exps:
  recovery_scope                        { $$ = builder.exprs.pushItem($1); }
| nonempty_exps ";" recovery_scope      { $$ = $1; builder.exprs.pushItem($3); }
;

args: %empty { $$ = builder.exprs.startList(); } | nonempty_args ;
nonempty_args:
  exp                                   { $$ = builder.exprs.pushItem($1); }
| nonempty_args "," exp                 { $$ = $1; builder.exprs.pushItem($3); }
;

inits: %empty { $$ = builder.inits.startList(); } | nonempty_inits ;
nonempty_inits:
  Identifier "=" exp
    { $$ = builder.inits.pushItem({builder.createIdentifier(@1), $3}); }
| nonempty_inits "," Identifier "=" exp
    { $$ = $1; builder.inits.pushItem({builder.createIdentifier(@3), $5}); }
;

// A nonempty list does not start with the empty one: that reduction would conflict with shifting
// the `function` of an anonymous function at the start of a file.
decs: %empty { $$ = builder.startDecls(); } | nonempty_decs ;
nonempty_decs:
  dec                                   { $$ = builder.addDecl(builder.startDecls(), $1); }
| "import" String                       { $$ = builder.addImport(@$, builder.startDecls(), @2); }
| nonempty_decs dec                     { $$ = builder.addDecl($1, $2); }
| nonempty_decs "import" String         { $$ = builder.addImport(@$, $1, @3); }
;

dec:
  "type" Identifier "=" Identifier
    { $$ = builder.createTypeDecl(@$, @2, TypeDecl::Form::Alias, @4); }
| "type" Identifier "=" "array" "of" Identifier
    { $$ = builder.createTypeDecl(@$, @2, TypeDecl::Form::Array, @6); }
| "type" Identifier "=" "{" fields "}"  { $$ = builder.createRecordDecl(@$, @2, $5); }
| "type" Identifier "=" arrow           { $$ = builder.createArrowDecl(@$, @2, @4, $4); }
| "type" Identifier "=" "class" superclass "{" members "}"
    { $$ = builder.createClassDecl(@$, @2, $5, $7, /*hasTypeKeyword=*/true); }
| "class" Identifier superclass "{" members "}"
    { $$ = builder.createClassDecl(@$, @2, $3, $5, /*hasTypeKeyword=*/false); }
| "var" Identifier annotation ":=" recovery_scope
    { $$ = builder.createVarDecl(@$, @2, $3, $5); }
| "function" Identifier "(" fields ")" annotation "=" recovery_scope
    { $$ = builder.createFunctionDecl(@$, builder.createIdentifier(@2), $4, @5.end, $6, $8); }
| "primitive" Identifier "(" fields ")" annotation
    { $$ = builder.createFunctionDecl(@$, builder.createIdentifier(@2), $4, @5.end, $6, nullptr); }
;

superclass: %empty { $$ = nullptr; } | "extends" Identifier { $$ = builder.createTypeName(@2); } ;

members:
  %empty                                { $$ = builder.members.startList(); }
| members member                        { $$ = $1; builder.members.pushItem($2); }
;
member:
  "var" Identifier annotation ":=" recovery_scope
    { $$ = builder.createAttributeDecl(@$, @2, $3, $5); }
| "method" Identifier "(" fields ")" annotation "=" recovery_scope
    { $$ = builder.createMethodDecl(@$, @2, $4, @5.end, $6, $8); }
;

arrow:
  arrow_params "->" ty                  { $$ = builder.createArrowTypeExpr(@$, $1, $3); }
| arrow_params "->" "(" ")"             { $$ = builder.createArrowTypeExpr(@$, $1, nullptr); }
;
// `(ty)` has its own rule, because only the token after it distinguishes it from a `ty`.
arrow_params:
  Identifier
    { $$ = builder.typeExprs.pushItem(builder.createNamedTypeExpr(@1)); }
| "(" ")"                               { $$ = builder.typeExprs.startList(); }
| "(" ty ")"                            { $$ = builder.typeExprs.pushItem($2); }
| "(" tys ty ")"                        { $$ = $2; builder.typeExprs.pushItem($3); }
;
tys:
  ty ","                                { $$ = builder.typeExprs.pushItem($1); }
| tys ty ","                            { $$ = $1; builder.typeExprs.pushItem($2); }
;
ty:
  Identifier                            { $$ = builder.createNamedTypeExpr(@1); }
| arrow
| "(" ty ")"                            { $$ = $2; }
;

annotation: %empty { $$ = nullptr; } | ":" Identifier { $$ = builder.createTypeName(@2); } ;

fields: %empty { $$ = builder.fields.startList(); } | nonempty_fields ;
nonempty_fields:
  Identifier ":" Identifier             { $$ = builder.addField(@1, @3); }
| nonempty_fields "," Identifier ":" Identifier
    { $$ = $1; builder.addField(@3, @5); }
;

%%

static int yyreport_syntax_error(const yypcontext_t *, ASTBuilder &) { return 0; }

constexpr auto BisonInvalid = BisonYYUNDEF;
constexpr auto BisonBisonError = BisonYYerror;
#define TOKEN(name, text) static_assert(static_cast<int>(TokenKind::name) == Bison##name);
#include "dtiger/parse/Token.def"

namespace dtiger::automaton {

bool runParser(ASTBuilder &builder) { return parseTiger(builder) == 0; }

// These functions decode Bison's compressed parse tables as its yacc.c skeleton does.

Action getAction(State state, TokenKind kind) {
  int token = static_cast<int>(kind);
  int tableIndex = yypact[state] + token;
  int entry = -yydefact[state];
  if (!yypact_value_is_default(yypact[state]) && 0 <= tableIndex && tableIndex <= YYLAST &&
      yycheck[tableIndex] == token)
    entry = yytable_value_is_error(yytable[tableIndex]) ? 0 : yytable[tableIndex];
  if (entry == 0)
    return {Action::Reject};
  if (entry > 0)
    return {Action::Shift, static_cast<State>(entry)};
  return {Action::Reduce, static_cast<State>(-entry), static_cast<uint8_t>(yyr2[-entry])};
}

State getGotoState(State state, Action reduction) {
  int symbol = yyr1[reduction.target] - YYNTOKENS;
  int tableIndex = yypgoto[symbol] + state;
  return 0 <= tableIndex && tableIndex <= YYLAST && yycheck[tableIndex] == state
             ? yytable[tableIndex]
             : yydefgoto[symbol];
}

const char *getSymbolName(State state) { return yysymbol_name(YY_ACCESSING_SYMBOL(state)); }

static_assert(YYNSTATES <= 256 && YYNRULES < 256, "a State must hold any state or rule");

} // namespace dtiger::automaton
