\ Heapsort of 50,000 cells, ten times over.
50000 constant size
create items size cells allot
variable state

: item ( i -- address )  cells items + ;
: shuffle  size 0 do  state @ 48271 * 2147483647 mod  dup state !  i item !  loop ;
: exchange ( i j -- )  item swap item  over @ over @  >r swap ! r> swap ! ;
: less? ( i j -- flag )  swap item @ swap item @ < ;
: sift ( end root -- )
  begin  2dup 2* 1+ >  while
    dup 2* 1+
    2 pick over 1+ > if  dup dup 1+ less? -  then
    2dup less? 0= if drop 2drop exit then
    tuck exchange
  repeat 2drop ;
: sort
  0 size 2/ do  size i sift  -1 +loop
  1 size 1- do  0 i exchange  i 0 sift  -1 +loop ;
: rounds  1 state !  10 0 do shuffle sort loop ;

rounds  0 item ?  size 2/ item ?  size 1- item ? cr
\ prints 21834 1062832961 2147453982
