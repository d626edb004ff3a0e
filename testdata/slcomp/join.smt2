; Two segments without cycles make one, if the second ends in nil.
(set-logic QF_SHLS)
(declare-sort Ref 0)
(declare-datatypes ((Node 0)) (((node (next Ref)))))
(declare-heap (Ref Node))
(define-fun-rec path ((from Ref) (to Ref)) Bool
  (or (and (= from to) (_ emp Ref Node))
      (exists ((u Ref)) (and (distinct from to) (sep (pto from (node u)) (path u to))))))
(declare-const x Ref)
(declare-const y Ref)
(assert (sep (path x y) (path y (as nil Ref))))
(assert (not (path x (as nil Ref))))
(check-sat)
