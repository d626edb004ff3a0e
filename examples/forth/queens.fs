\ Counts the ways to place eleven queens, by backtracking over byte arrays.
11 constant n
: flags ( size "name" -- )  create here over allot swap erase  does> + ;
n flags column   n 2* flags rising   n 2* flags falling
variable solutions

: free? ( row col -- flag )
  dup column c@ >r  2dup + rising c@ >r  - n + falling c@  r> or r> or 0= ;
: mark ( row col flag -- )
  >r  r@ over column c!  2dup + rising r@ swap c!  - n + falling r> swap c! ;
: place ( row -- )
  dup n = if drop 1 solutions +! exit then
  n 0 do
    dup i free? if  dup i 1 mark  dup 1+ recurse  dup i 0 mark  then
  loop drop ;

0 solutions !  0 place  solutions ? cr
\ prints 2680
