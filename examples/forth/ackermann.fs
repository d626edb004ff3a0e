\ Ackermann's function: recursion that goes deep.
: ackermann ( m n -- a )
  over 0= if nip 1+ exit then
  dup 0= if drop 1- 1 recurse exit then
  over swap 1- recurse  swap 1- swap recurse ;

: total  0  400 0 do  3 6 ackermann +  loop ;
total . cr
\ prints 203600
