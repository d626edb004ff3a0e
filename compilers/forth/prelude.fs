\ The words that are defined in Forth. Programs cannot see names in parentheses.
\ (+), (-) and (*) wrap even where + - and * would trap.

: true -1 ;   : false 0 ;   : bl 32 ;   : cell 8 ;
: 0< 0 < ;   : 0> 0 > ;   : 0<> 0 <> ;   : invert -1 xor ;
: 0<= 0 <= ;   : 0>= 0 >= ;   : u<= u> 0= ;   : u>= u< 0= ;
: 1+ 1 + ;   : 1- 1 - ;   : negate 0 swap - ;   : (negate) 0 swap (-) ;
: 2* 1 lshift ;   : 2/ 1 (arshift) ;
: abs dup negate max ;   : (abs) dup (negate) max ;
: within  over (-) >r (-) r> u< ;

: cells 8 * ;   : cell+ 8 + ;   : chars ;   : char+ 1 + ;   : aligned 7 + -8 and ;
: +!  tuck @ + swap ! ;   : on -1 swap ! ;   : off 0 swap ! ;
: 2@  dup 8 (+) @ swap @ ;   : 2!  tuck ! 8 (+) ! ;
: count  dup 1 (+) swap c@ ;   : bounds  over (+) swap ;
: /string  tuck - >r + r> ;

: cmove   0 ?do  over i (+) c@  over i (+) c!  loop 2drop ;
: cmove>  begin dup while  1 (-) >r  over r@ (+) c@  over r@ (+) c!  r> repeat drop 2drop ;
: move ( from to u -- )
  >r 2dup u< if  r> cmove> exit  then
  r@ -8 and 0 ?do  over i (+) @  over i (+) !  8 +loop
  r@ -8 and tuck (+) >r (+) r> r> 7 and cmove ;
: fill ( address u char -- )
  255 and $0101010101010101 (*) -rot
  begin dup 7 u> while  >r 2dup ! 8 (+) r> 8 (-)  repeat
  bounds ?do  dup i c!  loop drop ;
: erase 0 fill ;   : blank bl fill ;
: -trailing  begin dup while  2dup (+) 1 (-) c@ bl = while  1 (-)  repeat then ;
: (order) ( a b -- -1|0|1 )  2dup u< -rot u> (-) ;
: compare ( address u address u -- -1|0|1 )
  rot 2dup swap (order) >r  min 0 ?do
    over i (+) c@  over i (+) c@  (order) ?dup if  nip nip unloop rdrop exit  then
  loop 2drop r> ;

\ Output waits in the first bytes of data space. The system's variables follow BASE.
: (used) base 8 (+) ;   : (held) base 16 (+) ;   : (hold-start) base 24 (+) ;
: (hold-end) base 1024 (+) ;   : pad base 1024 (+) ;
: (send) ( file -- )
  (used) @  0 (used) !
  begin dup while
    2dup swap (write)  dup 1 < if (fail) then
    tuck (-) swap (origin) (+) (origin) 2 pick cmove
  repeat 2drop ;
: (flush) 1 (send) ;
: emit
  (used) @ (output-size) 1 (-) and  tuck (origin) (+) c!  1 (+) dup (used) !
  (output-size) = if (flush) then ;
: cr 10 emit ;   : space bl emit ;   : spaces 0 max 0 ?do space loop ;
: type  bounds ?do i c@ emit loop ;
: bye (flush) (bye) ;

: (stop) ( address u -- )
  (flush) s" stopped: " type
  bounds ?do  i c@ emit  (used) @ 2048 > if 2 (send) then  loop  cr 2 (send) (fail) ;
: (abort)  rot if (stop) then 2drop ;
: abort           s" ABORT" (stop) ;
: (stray)         s" invalid memory address, outside data space" (stop) ;
: (zero-divisor)  s" division by zero" (stop) ;
: (out-of-range)  s" the quotient is out of range" (stop) ;
: (overflow)      s" arithmetic overflow" (stop) ;
: (too-deep)      s" stack overflow" (stop) ;
: (full)          s" data space overflow" (stop) ;
: (bad-token)     s" EXECUTE needs an execution token with the expected stack effect" (stop) ;
: (expect-base)   base @ <> abort" BASE is not what it was taken to be when numbers were read" ;

\ Doubles have the high cell on top. Division is floored.
: s>d dup 0< ;   : d>s drop ;   : d0= or 0= ;   : d0< nip 0< ;
: d+  rot (+) >r  over (+) tuck u>  r> swap (-) ;
: dnegate  invert swap (negate) tuck 0= (-) ;
: d- dnegate d+ ;   : m+ s>d d+ ;   : d2* 2dup d+ ;
: d2/  dup 63 lshift rot 1 rshift or swap 2/ ;
: dabs  dup 0< if dnegate then ;
: d=  rot = >r = r> and ;
: d<   rot 2dup = if 2drop u< else > nip nip then ;
: du<  rot 2dup = if 2drop u< else u> nip nip then ;
: dmax  2over 2over d< if 2swap then 2drop ;
: dmin  2over 2over d< 0= if 2swap then 2drop ;
: /mod  dup -1 = if drop negate 0 swap else (/mod) then ;
: /     /mod nip ;
: mod   dup -1 = if 2drop 0 else (/mod) drop then ;
: sm/rem ( d n -- remainder quotient )
  2dup xor >r over >r  (abs) >r dabs r> um/mod
  swap r> 0< if (negate) then swap
  r> 0< if (negate) dup 0> else dup 0< then  if (out-of-range) then ;
: fm/mod ( d n -- remainder quotient )
  dup >r sm/rem  over dup 0<> swap r@ xor 0< and
  if  1 (-) dup 0> if (out-of-range) then  swap r@ (+) swap  then r> drop ;
: */mod  >r m* r> fm/mod ;   : */  */mod nip ;

: decimal 10 base ! ;   : hex 16 base ! ;
: <#  (hold-end) (held) ! ;
: hold
  (held) @ 1 (-)  dup (hold-start) (hold-end) within 0= abort" pictured output overflow"
  dup (held) ! c! ;
: #   0 base @ um/mod >r base @ um/mod swap  dup 9 > 7 and (+) 48 (+) hold  r> ;
: #s  begin # 2dup d0= until ;
: #>  2drop (held) @ (hold-end) over (-) ;
: sign  0< if 45 hold then ;
: d.r  >r tuck dabs <# #s rot sign #>  r> over (-) spaces type ;
: d. 0 d.r space ;   : . s>d d. ;   : u. 0 d. ;   : ? @ . ;
: .r  >r s>d r> d.r ;   : u.r  0 swap d.r ;
: (.depth)  60 emit 0 .r 62 emit space ;

: unused  (end) here (-) ;
: allot  here (+)  dup pad 1024 (+) (end) 1 (+) within 0= if (full) then  (here!) ;
: align  here aligned (here!) ;
: ,   here 8 allot ! ;
: c,  here 1 allot c! ;
: create  align here (create) ;
: variable  create 0 , ;   : 2variable  create 0 , 0 , ;   : buffer:  create allot ;
: 2constant  create , , does> 2@ ;
: value  create , does> @ ;
: defer  create 0 , does> @ execute ;
