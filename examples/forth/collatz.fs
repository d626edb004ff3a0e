\ The start below 500,000 with the longest Collatz sequence.
: step ( n -- n' )  dup 1 and if 3 * 1+ else 2/ then ;
: steps ( n -- count )  0 swap begin dup 1 > while step swap 1+ swap repeat drop ;
: longest ( limit -- start count )
  >r 1 0 r> 1 do  i steps 2dup < if nip nip i swap else drop then  loop ;

500000 longest swap . . cr
\ prints 410011 448
