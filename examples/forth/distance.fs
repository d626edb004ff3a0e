\ The edit distance between two strings of 4,000 bytes, one row at a time.
4000 constant length
create left length allot   create right length allot
create row length 1+ cells allot

: letters ( seed address -- )
  length bounds do  75 * 74 + 65537 mod  dup 3 and i c!  loop drop ;
: cost ( i -- address )  cells row + ;
: advance ( i -- )
  dup left + c@ swap  dup 1+ row !               ( letter diagonal )
  length 0 do
    over right i + c@ <> -                       ( letter substituted )
    i cost @ 1+ min  i 1+ cost @ tuck 1+ min  i 1+ cost !
  loop 2drop ;
: distance  length 1+ 0 do i i cost ! loop  length 0 do i advance loop  length cost @ ;

1 left letters  2 right letters  distance . cr
\ prints 2098
