\ Takeuchi's function: recursion with three arguments.
: tak ( x y z -- n )
  2 pick 2 pick <= if nip nip exit then
  2 pick 1- 2 pick 2 pick recurse >r
  over 1- over 4 pick recurse >r
  1- -rot recurse  r> r> swap rot recurse ;

30 20 10 tak . cr
\ prints 11
