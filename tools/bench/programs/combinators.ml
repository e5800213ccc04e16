(* OCaml version of combinators.tig. Input: text_count iteration_count *)
let mix hash value = (hash * 31 + value) mod 1000003

let seed = ref 1

let pick bound =
  seed := (!seed * 1597 + 51749) mod 1048583;
  !seed mod bound

type result = Failed | Parsed of int * int (* value, position *)

(* Sys.opaque_identity keeps the arity of a combinator, so its result is no partial application. *)

let match_if predicate = Sys.opaque_identity @@ fun text position ->
  let c = if position < String.length text then Char.code text.[position] else -1 in
  if predicate c then Parsed (c, position + 1) else Failed

let match_character expected =
  let code = Char.code expected in
  match_if (fun c -> c = code)

let map operand f = Sys.opaque_identity @@ fun text position ->
  match operand text position with
  | Failed -> Failed
  | Parsed (value, next) -> Parsed (f value, next)

let choose first second = Sys.opaque_identity @@ fun text position ->
  match first text position with
  | Failed -> second text position
  | parsed -> parsed

let join first second combine = Sys.opaque_identity @@ fun text position ->
  match first text position with
  | Failed -> Failed
  | Parsed (a, middle) ->
    match second text middle with
    | Failed -> Failed
    | Parsed (b, next) -> Parsed (combine a b, next)

let fold first rest combine =
  let rec parse_rest text total position =
    match rest text position with
    | Failed -> Parsed (total, position)
    | Parsed (value, next) -> parse_rest text (combine total value) next in
  fun text position ->
    match first text position with
    | Failed -> Failed
    | Parsed (value, next) -> parse_rest text value next

let skip_prefix prefix operand = join (match_character prefix) operand (fun _ b -> b)

let expression = ref (fun _ _ -> Failed)
let digit = map (match_if (fun c -> c >= 48 && c <= 57)) (fun c -> c - 48)
let number = fold digit digit (fun a b -> a * 10 + b)
let nested text position = !expression text position
let factor = choose number (join (skip_prefix '(' nested) (match_character ')') (fun a _ -> a))
let term = fold factor (skip_prefix '*' factor) (fun a b -> a * b mod 10007)
let signed_term = choose (skip_prefix '+' term) (map (skip_prefix '-' term) (fun x -> -x))

let rec generate depth =
  if depth = 0 then string_of_int (pick 10000)
  else
    let kind = pick 4 in
    let left = generate (depth - 1) in
    if kind = 3 then "(" ^ left ^ ")" else left ^ String.sub "+-*" kind 1 ^ generate (depth - 1)

let () =
  expression := fold term signed_term (fun a b -> (a + b) mod 10007);
  let text_count, iteration_count = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  let texts = Array.init text_count (fun _ -> generate 7) in
  let checksum = ref 0 in
  for _ = 1 to iteration_count do
    Array.iter (fun text ->
      match !expression text 0 with
      | Parsed (value, position) -> checksum := mix (mix !checksum value) position
      | Failed -> exit 1) texts
  done;
  Printf.printf "checksum %d\n" !checksum
