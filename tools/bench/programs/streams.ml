(* OCaml version of streams.tig. Input: prime_count sample_count *)
let mix hash value = (hash * 31 + value) mod 1000003

type stream = { head : int; tail : stream Lazy.t }

let force_tail s = Lazy.force s.tail
let rec count_from n = { head = n; tail = lazy (count_from (n + 1)) }
let rec map f s = { head = f s.head; tail = lazy (map f (force_tail s)) }

let rec filter predicate s =
  if predicate s.head then { head = s.head; tail = lazy (filter predicate (force_tail s)) }
  else filter predicate (force_tail s)

let rec zip f a b = { head = f a.head b.head; tail = lazy (zip f (force_tail a) (force_tail b)) }

let rec sieve s =
  let prime = s.head in
  { head = prime; tail = lazy (sieve (filter (fun n -> n mod prime <> 0) (force_tail s))) }

let get_differences s = zip (fun a b -> b - a) s (force_tail s)

let rec hash_prefix hash s count =
  if count = 0 then hash else hash_prefix (mix hash s.head) (force_tail s) (count - 1)

let () =
  let prime_count, sample_count = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  Printf.printf "gaps %d\n" (hash_prefix 0 (get_differences (sieve (count_from 2))) prime_count);
  let differences = get_differences (map (fun n -> n * 37 mod 101) (count_from 0)) in
  Printf.printf "increases %d\n" (hash_prefix 0 (filter (fun d -> d > 0) differences) sample_count)
