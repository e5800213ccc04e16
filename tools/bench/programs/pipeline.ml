(* OCaml version of pipeline.tig. Input: item_count query_count *)
let mix hash value = (hash * 31 + value) mod 1000003

let seed = ref 1

let pick bound =
  seed := (!seed * 1597 + 51749) mod 1048583;
  !seed mod bound

let compose f g x = f (g x)
let add offset x = x + offset
let multiply factor x = x * factor

let () =
  let item_count, query_count = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  let prices = List.init item_count (fun index -> pick 1000 + index + 1) in
  let checksum = ref 0 in
  for _ = 1 to query_count do
    let threshold = pick 2000 in
    let offset = pick 100 in
    let adjusted = List.map (compose (add offset) (multiply (1 + pick 5))) prices in
    let selected = List.filter (fun x -> x > threshold) adjusted in
    let discounted = List.map (fun x -> x - x / 10) selected in
    let even_count = ref 0 in
    let total =
      List.fold_left (fun sum x -> if x mod 2 = 0 then incr even_count; sum + x) 0 discounted in
    let maximum = List.fold_left Int.max 0 discounted in
    checksum := mix (mix (mix !checksum total) maximum) !even_count
  done;
  Printf.printf "checksum %d\n" !checksum
