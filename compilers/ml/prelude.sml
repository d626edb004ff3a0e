(* The part of the Basis Library that talml offers. Only what a program uses is compiled. *)
infix 7 * div mod
infix 6 + -
infixr 5 :: @
infix 4 = <> > >= < <=
infix 3 := o
infix 0 before

datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER

fun (f o g) x = f (g x)
fun a before () = a
fun ignore _ = ()

fun valOf (SOME x) = x
fun isSome NONE = false
  | isSome _ = true
fun getOpt (SOME x, _) = x
  | getOpt (NONE, default) = default
fun Option.map f (SOME x) = SOME (f x)
  | Option.map _ NONE = NONE

fun abs n = if n < 0 then ~n else n
fun Int.max (a, b) = if a < b then b else a
fun Int.min (a, b) = if a < b then a else b
fun Int.sign n = if n < 0 then ~1 else if n = 0 then 0 else 1
fun Int.compare (a, b) = if a < b then LESS else if a = b then EQUAL else GREATER
fun Int.rem (a, b) = let val r = a mod b in if r <> 0 andalso (a < 0) <> (b < 0) then r - b else r end
fun Int.quot (a, b) = (a - Int.rem (a, b)) div b

fun hd (x :: _) = x
fun tl (_ :: xs) = xs
fun null [] = true
  | null _ = false
fun length xs =
  let fun count ([], n) = n
        | count (_ :: xs, n) = count (xs, n + 1)
  in count (xs, 0) end
fun [] @ ys = ys
  | (x :: xs) @ ys = x :: xs @ ys
fun List.revAppend ([], ys) = ys
  | List.revAppend (x :: xs, ys) = List.revAppend (xs, x :: ys)
fun rev xs = List.revAppend (xs, [])
fun map _ [] = []
  | map f (x :: xs) = f x :: map f xs
fun app _ [] = ()
  | app f (x :: xs) = (f x : unit; app f xs)
fun foldl _ a [] = a
  | foldl f a (x :: xs) = foldl f (f (x, a)) xs
fun foldr _ a [] = a
  | foldr f a (x :: xs) = f (x, foldr f a xs)
fun List.last [x] = x
  | List.last (_ :: xs) = List.last xs
fun List.drop (xs, 0) = xs
  | List.drop (_ :: xs, n) = List.drop (xs, n - 1)
fun List.take (_, 0) = []
  | List.take (x :: xs, n) = x :: List.take (xs, n - 1)
fun List.nth (xs, n) = case List.drop (xs, n) of x :: _ => x
fun List.concat [] = []
  | List.concat (xs :: rest) = xs @ List.concat rest
fun List.filter _ [] = []
  | List.filter p (x :: xs) = if p x then x :: List.filter p xs else List.filter p xs
fun List.partition _ [] = ([], [])
  | List.partition p (x :: xs) =
      let val chosen = p x
          val (yes, no) = List.partition p xs
      in if chosen then (x :: yes, no) else (yes, x :: no) end
fun List.mapPartial _ [] = []
  | List.mapPartial f (x :: xs) = case f x of SOME y => y :: List.mapPartial f xs | NONE => List.mapPartial f xs
fun List.find _ [] = NONE
  | List.find p (x :: xs) = if p x then SOME x else List.find p xs
fun List.exists _ [] = false
  | List.exists p (x :: xs) = p x orelse List.exists p xs
fun List.all _ [] = true
  | List.all p (x :: xs) = p x andalso List.all p xs
fun List.tabulate (n, f) =
  let fun from i = if i = n then [] else f i :: from (i + 1)
  in case n >= 0 of true => from 0 end
fun ListPair.zip (x :: xs, y :: ys) = (x, y) :: ListPair.zip (xs, ys)
  | ListPair.zip _ = []
fun ListPair.unzip [] = ([], [])
  | ListPair.unzip ((x, y) :: rest) = let val (xs, ys) = ListPair.unzip rest in (x :: xs, y :: ys) end

fun Int.abs n = abs n
fun Option.valOf x = valOf x
fun Option.isSome x = isSome x
fun Option.getOpt (x, default) = getOpt (x, default)
fun List.hd xs = hd xs
fun List.tl xs = tl xs
fun List.null xs = null xs
fun List.length xs = length xs
fun List.rev xs = rev xs
fun List.map f xs = map f xs
fun List.app f xs = app f xs
fun List.foldl f a xs = foldl f a xs
fun List.foldr f a xs = foldr f a xs
