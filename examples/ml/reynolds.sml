(* RESULT 0 *)
(* Reynolds' two searches of a tree for a path on which some label occurs twice. *)
datatype 'a tree = Leaf | Node of 'a * 'a tree * 'a tree

fun tree 0 = Leaf
  | tree n = let val t = tree (n - 1) in Node (n, t, t) end

(* The labels above are a predicate. Its closures come and go like a stack. *)
fun search _ Leaf = false
  | search seen (Node (x, left, right)) =
      if seen x then true
      else if search (fn y => y = x orelse seen y) left then true
      else if search (fn y => y = x orelse seen y) right then true
      else false

(* The labels above are a list. All its cells share one region, which grows with the search. *)
fun searchList _ Leaf = false
  | searchList seen (Node (x, left, right)) =
      List.exists (fn y => y = x) seen orelse searchList (x :: seen) left orelse searchList (x :: seen) right

val result = if search (fn _ => false) (tree 10) orelse searchList [] (tree 10) then 1 else 0
