\ Conway's Life on a torus of bytes, from the R-pentomino.
64 constant side   side side * constant area
create world area allot   create future area allot

: spot ( x y -- offset )  side 1- and side *  swap side 1- and + ;
: alive ( x y -- 0|1 )  spot world + c@ ;
: around ( x y -- count )
  0  2 -1 do  2 -1 do  2 pick i +  2 pick j +  alive +  loop loop
  -rot alive - ;
: fate ( x y -- 0|1 )  2dup around  -rot alive or  3 = 1 and ;
: generation
  side 0 do  side 0 do  i j fate  i j spot future + c!  loop loop
  future world area move ;
: seed ( x y -- )  spot world + 1 swap c! ;
: population  0  area 0 do  world i + c@ +  loop ;
: evolve  0 do generation loop ;

world area erase
31 30 seed  32 30 seed  30 31 seed  31 31 seed  31 32 seed
400 evolve  population . cr
\ prints 260
