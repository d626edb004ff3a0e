(* RESULT 2000 *)
(* Each call sorts its halves into regions of its own, which needs region-polymorphic
   recursion. merge copies what is left over, so that its result shares nothing with them. *)
fun copy [] = []
  | copy (x :: xs) = x :: copy xs

fun merge ([], ys) = copy ys
  | merge (xs, []) = copy xs
  | merge (xs as x :: xs', ys as y :: ys') =
      if y < x then y :: merge (xs, ys') else x :: merge (xs', ys)

fun split (x :: y :: rest, left, right) = split (rest, x :: left, y :: right)
  | split ([x], left, right) = (x :: left, right)
  | split ([], left, right) = (left, right)

fun sort [] = []
  | sort [x] = [x]
  | sort xs =
      let val (left, right) = split (xs, [], [])
      in merge (sort left, sort right) end

fun random (0, _) = []
  | random (n, seed) = seed :: random (n - 1, seed * 16807 mod 2147483647)

fun sortedLength (x :: (rest as y :: _)) = if x <= y then 1 + sortedLength rest else 1
  | sortedLength xs = length xs

val result = sortedLength (sort (random (2000, 42)))
