(* OCaml version of sortby.tig. Input: row_count iteration_count *)
let mix hash value = (hash * 31 + value) mod 1000003

let seed = ref 1

let pick bound =
  seed := (!seed * 1597 + 51749) mod 1048583;
  !seed mod bound

type employee = { id : int; department : int; age : int; salary : int }

let compare_by get_key a b = get_key a - get_key b
let reverse compare a b = compare b a

let chain primary secondary a b =
  let order = primary a b in
  if order <> 0 then order else secondary a b

let sort (rows : employee array) compare =
  let buffer = Array.copy rows in
  let rec sort_range low high =
    if high - low > 1 then begin
      let middle = (low + high) / 2 in
      let left = ref low and right = ref middle in
      sort_range low middle;
      sort_range middle high;
      Array.blit rows low buffer low (middle - low);
      while !left < middle do
        if !right < high && compare rows.(!right) buffer.(!left) < 0
        then (rows.(!left + !right - middle) <- rows.(!right); incr right)
        else (rows.(!left + !right - middle) <- buffer.(!left); incr left)
      done
    end in
  sort_range 0 (Array.length rows)

let () =
  let row_count, iteration_count = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  let rows = Array.init row_count (fun id ->
    let department = pick 12 in
    let age = 20 + pick 45 in
    { id; department; age; salary = pick 90000 }) in
  let checksum = ref 0 in
  let sort_and_hash compare =
    sort rows compare;
    Array.iter (fun e -> checksum := mix !checksum e.id) rows in
  let by_age = compare_by (fun e -> e.age) in
  for _ = 1 to iteration_count do
    let target = pick 90000 in
    sort_and_hash (compare_by (fun e -> abs (e.salary - target)));
    sort_and_hash (chain (compare_by (fun e -> e.department)) (reverse by_age));
    sort_and_hash (fun a b -> a.id - b.id);
    sort_and_hash (chain by_age (compare_by (fun e -> e.salary)))
  done;
  Printf.printf "checksum %d\n" !checksum
