\ CRC-32, a bit at a time, of a buffer of pseudo-random bytes.
50000 constant size
create bytes size allot

: scramble  1  size 0 do  1103515245 * 12345 +  dup 16 rshift bytes i + c!  loop drop ;
: crc-byte ( crc byte -- crc' )
  xor  8 0 do  dup 1 and negate $EDB88320 and  swap 1 rshift xor  loop ;
: crc ( crc -- crc' )  size 0 do  bytes i + c@ crc-byte  loop ;
: rounds  $FFFFFFFF  100 0 do crc loop ;

scramble rounds hex u. decimal cr
\ prints CBCCFA1C
