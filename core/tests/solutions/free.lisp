;;; Free style: a table of subsets, filled from the smallest up.

(loop repeat (read)
      for entries = (loop repeat (read) collect (read))
      for wins = (make-array (ash 1 (length entries)) :initial-element nil)
      do (loop for set from 1 below (length wins)
               for kept = (loop for entry in entries and i from 0 when (logbitp i set) collect entry)
               do (setf (aref wins set)
                        (and (not (apply #'< kept))
                             (loop for i below (length entries)
                                   thereis (and (logbitp i set)
                                                (not (aref wins (- set (ash 1 i)))))))))
         (write-line (if (aref wins (1- (length wins))) "Alice" "Bob")))
