\ Sums the greatest common divisors of all pairs below 2,000: a loop of divisions.
: gcd ( a b -- g )  begin ?dup while tuck mod repeat ;
: total  0  2000 1 do  2000 1 do  i j gcd +  loop loop ;

total . cr
\ prints 19430528
