(* --- a function behind datatypes that hold each other *)
datatype a = A of b | End and b = B of c and c = C of a * (int -> int)
val x = if End = End then 1 else 0  (* error E854: functions and plain type variables cannot be compared *)

(* --- literals and comments *)
(* RESULT -242 *)
(* a (* nested (**) *) comment with "quotes" and * stars ) *)
val x = ~0xFF + 3 * ~ 1 + 0x10;

(* --- division rounds down *)
(* RESULT 1 *)
fun both (a, b) = (a div b, a mod b)
val least = ~9223372036854775808
val x = if map both [(7, 2), (~7, 2), (7, ~2), (~7, ~2), (6, ~3), (5, ~1), (0, 4)]
         = [(3, 1), (~4, 1), (~4, ~1), (3, ~1), (~2, 0), (~5, 0), (0, 0)]
        andalso (~7 div 2, ~7 mod 2, 7 div ~2) = (~4, 1, ~4) andalso both (least, ~1) = (least, 0)
        andalso (Int.quot (~7, 2), Int.rem (~7, 2)) = (~3, ~1) then 1 else 0

(* --- evaluation goes from left to right *)
(* RESULT 123456789 *)
val log = ref 0
fun say n = (log := !log * 10 + n; n)
fun three a (b, c) = a + b + c
val _ = (say 1, say 2 + say 3)
val _ = three (say 4) (say 5; (0, say 6))
val _ = (say 7; fn x => x) (say 8)
val _ = false andalso say 0 > 0 orelse say 9 > 0 orelse say 0 > 0
val x = !log

(* --- while, and counters that share a ref *)
(* RESULT 58 *)
fun counter () = let val n = ref 0 in (fn () => n := !n + 1, fn () => !n) end
val (tick, read) = counter ()
val sum = ref 0 and i = ref 1
val () = while !i <= 10 do (sum := !sum + !i; i := !i + 1)
val x = (tick (); tick (); tick (); read () + !sum)

(* --- a knot tied through a ref *)
(* RESULT 120 *)
val cell = ref (fn n : int => n)
fun fact n = if n = 0 then 1 else n * !cell (n - 1)
val () = cell := fact
val x = fact 5

(* --- equality *)
(* RESULT 1 *)
datatype 'a t = A | B | C of 'a | D of 'a t * 'a t list
val r = ref 1
fun same (x : ''a, y) = x = y
val x = if same (D (C (1, true), [A, B]), D (C (1, true), [A, B])) andalso D (A, [B]) <> D (A, [C 1])
        andalso r = r andalso r <> ref 1 andalso [r] = [r] andalso () = () andalso B = (B : int t)
        andalso [[1], []] <> [[1]] andalso SOME [] <> (NONE : int list option) then 1 else 0

(* --- let-polymorphism *)
(* RESULT 14 *)
val empty = []
val (id, first) = (fn x => x, fn (x, _) => x)
val twice = fn f => f o f
val alias = length
fun pair x = let fun with' y = (x, y) in (with' 1, with' [true]) end
val x = alias (1 :: empty) + alias ([] :: empty) + id id 2 + first (first ((3, ()), [1]))
      + twice twice (fn n => n + 1) 0 + hd (twice tl [1, 2, 3]) * #2 (#1 (pair ()))

(* --- mutual recursion, of functions and datatypes *)
(* RESULT 16 *)
datatype 'a tree = Node of 'a * 'a forest and 'a forest = Nil | Cons of 'a tree * 'a forest
fun sum (Node (n, f)) = n + sums f
and sums Nil = 0
  | sums (Cons (t, f)) = sum t + sums f
val rec even = fn 0 => true | n => odd (n - 1) and odd = fn 0 => false | n => even (n - 1)
val x = sum (Node (1, Cons (Node (5, Nil), Cons (Node (9, Nil), Nil)))) + (if even 10 then 1 else 0)

(* --- patterns *)
(* RESULT 4321 *)
datatype shape = Dot | Empty | Box of int * int | Group of shape list
fun area (Box (size as (w, _))) = w * #2 size
  | area (Group [Dot, Dot]) = 20
  | area (Group (all as first :: _)) = area first + length all
  | area Empty = 0
  | area _ = 1
fun swap (whole as (a, b)) = if a < b then whole else (b, a)
fun sign ~1 = 0 | sign _ = 1
val ref k = ref 1000
val x = area Dot + area (Group [Dot, Dot]) + area (Group [Box (2, 149), Empty]) + k * #1 (swap (9, 4)) + sign ~1

(* --- fixity, op, local, type and annotations *)
(* RESULT 49 *)
infixr 5 ++
infix 1 |>
type 'a pair = 'a * 'a
local fun step n = n + 1 in fun a ++ b = step a - b end
fun x |> f = f x
fun ('a, 'b) const (a : 'a) (_ : 'b) = a
fun 'a fst ((a, _) : 'a pair) : 'a = const a ()
val x : int = ([1, 2] @ [3] |> foldr op :: [] |> foldl (op * ) 7) + (9 ++ 3 ++ 1) + fst (0, 1)

(* --- constructors and partial applications are functions *)
(* RESULT 31 *)
fun add3 a b c = a + b + c
val fs = [add3 1 2, add3 3 4, ~, abs]
val x = foldl op + 0 (map (fn f => f 5) fs) + valOf (hd (map SOME [10])) + ! (hd (map ref [1]))

(* --- streams *)
(* RESULT 113 *)
datatype 'a stream = Cons of 'a * (unit -> 'a stream)
fun from n = Cons (n, fn () => from (n + 1))
fun filter p (Cons (x, rest)) = if p x then Cons (x, fn () => filter p (rest ())) else filter p (rest ())
fun sieve (Cons (p, rest)) = Cons (p, fn () => sieve (filter (fn n => n mod p <> 0) (rest ())))
fun nth (Cons (x, _), 0) = x | nth (Cons (_, rest), n) = nth (rest (), n - 1)
val x = nth (sieve (from 2), 29)

(* --- an interpreter with closures as values *)
(* RESULT 42 *)
datatype exp = Num of int | Var of int | Lam of exp | App of exp * exp | Mul of exp * exp
datatype value = Int of int | Fun of value -> value
fun eval _ (Num n) = Int n
  | eval env (Var i) = List.nth (env, i)
  | eval env (Lam body) = Fun (fn v => eval (v :: env) body)
  | eval env (App (f, a)) = (case eval env f of Fun g => g (eval env a))
  | eval env (Mul (a, b)) = case (eval env a, eval env b) of (Int a, Int b) => Int (a * b)
val Int x = eval [] (App (App (Lam (Lam (Mul (Var 0, Var 1))), Num 6), Num 7));
x;

(* --- continuations and Church numerals *)
(* RESULT 63 *)
fun fib n k = if n < 2 then k n else fib (n - 1) (fn a => fib (n - 2) (fn b => k (a + b)))
fun zero _ x = x
fun succ n f x = f (n f x)
fun power m n = n m
val x = fib 10 (fn n => n) + power (succ (succ zero)) (succ (succ (succ zero))) (fn n => n + 1) 0

(* --- a red-black tree *)
(* RESULT 5050 *)
datatype colour = R | B
datatype 'a t = E | T of colour * 'a t * 'a * 'a t
fun balance (B, T (R, T (R, a, x, b), y, c), z, d) = T (R, T (B, a, x, b), y, T (B, c, z, d))
  | balance (B, T (R, a, x, T (R, b, y, c)), z, d) = T (R, T (B, a, x, b), y, T (B, c, z, d))
  | balance (B, a, x, T (R, T (R, b, y, c), z, d)) = T (R, T (B, a, x, b), y, T (B, c, z, d))
  | balance (B, a, x, T (R, b, y, T (R, c, z, d))) = T (R, T (B, a, x, b), y, T (B, c, z, d))
  | balance body = T body
fun insert (x, s) =
  let fun ins E = T (R, E, x, E)
        | ins (s as T (c, a, y, b)) = if x < y then balance (c, ins a, y, b) else if x > y then balance (c, a, y, ins b) else s
      val T (_, a, y, b) = ins s
  in T (B, a, y, b) end
fun sum E = 0 | sum (T (_, a, x, b)) = sum a + x + sum b
val x = sum (foldl insert E (List.tabulate (300, fn i => i * 37 mod 101)))

(* --- a cyclic structure *)
(* RESULT 2 *)
datatype ring = End | Link of int * ring ref
val last = ref End
val ring = Link (1, ref (Link (2, last)))
fun walk (Link (n, _), 0) = n | walk (Link (_, ref next), k) = walk (next, k - 1)
val x = (last := ring; walk (ring, 7))

(* --- the rest of the basis *)
(* RESULT 1 *)
val xs = List.tabulate (5, fn i => i)
fun odd n = n mod 2 = 1
val n = ref 0
val x = if List.partition odd xs = ([1, 3], [0, 2, 4]) andalso List.take (xs, 2) @ List.drop (xs, 2) = xs
  andalso List.last xs = 4 andalso List.find odd xs = SOME 1 andalso not (List.all odd xs)
  andalso ListPair.unzip (ListPair.zip (xs, List.rev xs)) = (xs, [4, 3, 2, 1, 0])
  andalso List.mapPartial (Option.map ~) [SOME 1, NONE] = [~1] andalso Option.getOpt (NONE, 3) = 3
  andalso (List.app (fn i => n := !n + i) xs; !n before ignore (n := 0)) = 10 andalso Option.isSome (SOME 1)
  andalso (Int.max (1, 2), Int.min (1, 2), Int.sign ~5, Int.abs ~5) = (2, 1, ~1, 5) andalso List.null [] then 1 else 0

(* --- tail calls permute their arguments *)
(* RESULT 43214 *)
fun a (0, p, q, r, s) = b (s, r, q, p, s, 0) | a (n, p, q, r, s) = a (n - 1, s, p, q, r)
and b (p, q, r, s, t, 0) = c (t, s, r, q, p)
and c (t, s, r, q, p) = (((p * 10 + q) * 10 + r) * 10 + s) * 10 + t
val x = a (4, 1, 2, 3, 4)

(* --- a closure's result has one region twice *)
(* RESULT 7 *)
fun make n = fn _ => fn _ => n
val x = let val n = 7 in foldl (fn _ => fn _ => n) (fn _ => n) [true] 0 end + make 0 1 2

(* --- a match fails *)
val n = 1
fun only 0 = 0  (* error E856: no pattern matches in only *)
val x = only n

(* --- a val fails to match *)
val [a, b] = [1]  (* error E856: no pattern matches *)
val x = a

(* --- division by zero *)
fun f n = 1 +
  7 mod n  (* error E856: division by zero *)
val x = f 0

(* --- division by a constant zero *)
val x = 1 div 0  (* error E856: division by zero *)

(* --- the value restriction *)
val r = ref []
val () = r := [true]
val x = 1 + hd (!r)  (* error E854: has type int * bool, but int * int is needed *)

(* --- a parameter is not polymorphic *)
fun f g = (g 1, g true)  (* error E854: the argument has type bool, but int is needed *)

(* --- a type contains itself *)
fun f x = x x  (* error E854: cannot contain itself *)

(* --- functions are compared *)
datatype t = F of int -> int
val x = F ~ = F abs  (* error E854: cannot be compared *)

(* --- an annotation is too general *)
fun f (x : 'a) = x + 1  (* error E854: 'a * int *)

(* --- the branches differ *)
val x = if true then 1
  else [2]  (* error E854: the else branch has type int list, but int is needed *)

(* --- the result is no integer *)
val x = true  (* error E854: the last val *)

(* --- a constructor lacks its argument *)
fun f SOME = 1  (* error E854: needs an argument *)

(* --- a variable is bound twice *)
fun f (a, a) = a  (* error E854: a is bound twice *)

(* --- a selector's tuple is unknown *)
fun f p = #1 p  (* error E854: not known *)

(* --- a name is misspelt *)
val x = lenght []  (* error E853: lenght is not declared *)

(* --- strings *)
val s = "text"  (* error E852: strings *)

(* --- exceptions *)
fun f [] = raise Empty  (* error E852: exceptions *)

(* --- reals *)
val x = 1.5  (* error E852: numbers other than integers *)

(* --- a module of the basis *)
val x = Array.length  (* error E852: Array.length *)

(* --- else is missing *)
val x = (if true then 1)  (* error E851: unexpected ")"; expected "else" *)

(* --- an operand is missing *)
val x = 1 +  (* error E851: operand *)

(* --- a comment is not closed *)
val x = 1 (*  (* error E851: never closed *)

(* --- clauses name different functions *)
fun f 0 = 1
  | g n = 2  (* error E851: this clause is for g *)

(* --- an integer is too large *)
val x = 9223372036854775808  (* error E855: 64 bits *)

(* --- a datatype recurs at larger types *)
datatype 'a nest = Nil | Cons of 'a * ('a * 'a) nest
val x = case Cons (1, Nil) of Nil => 0 | _ => 1  (* error E855: nest recurs at ever larger types *)

(* --- a minus sign for a negative number *)
val x = abs (-1)  (* error E851: ~ to negate *)

(* --- a condition as an operand *)
val x = 1 + if true then 1 else 2  (* error E851: needs parentheses *)

(* --- a case swallows the next clause *)
fun f 0 = case 1 of 0 => 1 | _ => 2
  | f n = n  (* error E851: parentheses around the case *)

(* --- an integer is applied *)
val x = 1 2  (* error E854: has type int and is no function *)
