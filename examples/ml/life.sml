(* RESULT 5657 *)
(* Conway's Life on an endless board. A generation is a sorted list of its live cells. *)
type cell = int * int

fun compare ((x1, y1) : cell, (x2, y2) : cell) =
  if x1 = x2 then Int.compare (y1, y2) else Int.compare (x1, x2)

fun member board c = List.exists (fn d => d = c) board

fun insert (c, []) = [c]
  | insert (c, all as d :: rest) =
      case compare (c, d) of
        LESS => c :: all
      | EQUAL => all
      | GREATER => d :: insert (c, rest)

fun neighbours (x, y) =
  [(x-1, y-1), (x-1, y), (x-1, y+1), (x, y-1), (x, y+1), (x+1, y-1), (x+1, y), (x+1, y+1)]

(* A copy shares no region with its original, which can then end. *)
fun copy board = map (fn (x, y) => (x, y)) board

fun next board =
  let val alive = member board
      fun crowd c = length (List.filter alive (neighbours c))
      fun lives c = case crowd c of 2 => alive c | n => n = 3
      val candidates = foldl insert [] (List.concat (map neighbours board))
  in copy (List.filter lives candidates) end

fun after 0 board = board
  | after n board = after (n - 1) (next board)

val glider = [(0, 2), (1, 0), (1, 2), (2, 1), (2, 2)]

(* Every four generations, each of the five cells has moved by (1, 1). *)
val result = foldl (fn ((x, y), sum) => sum + 100 * x + y) 0 (after 40 glider)
