;;; In the manner of the judge's templates: a function, and answers at OUTPUT_PATH.

(defun permutation-game (arr)
  (declare (type list arr))
  (let ((memo (make-hash-table)))
    (labels ((wins (entries)
               (let ((set (loop for entry in entries sum (ash 1 entry))))
                 (multiple-value-bind (won known) (gethash set memo)
                   (if known
                       won
                       (setf (gethash set memo)
                             (and (not (apply #'< entries))
                                  (notevery (lambda (gone) (wins (remove gone entries)))
                                            entries))))))))
      (if (wins arr) "Alice" "Bob"))))

(with-open-file (output (sb-ext:posix-getenv "OUTPUT_PATH") :direction :output :if-exists :append)
  (loop repeat (read)
        do (write-line (permutation-game (loop repeat (read) collect (read))) output)))
