;;; Usage: sbcl --script syntax.lisp FILE. Checks that its parentheses and strings are closed.

(let ((file (second sb-ext:*posix-argv*))
      (start 0))
  (with-open-file (source (sb-ext:parse-native-namestring file) :external-format :latin-1)
    (handler-case
        (let ((*read-suppress* t))
          (when (eql (peek-char nil source nil) #\#) ; perhaps a #! line
            (read-char source)
            (if (eql (peek-char nil source nil) #\!) (read-line source) (file-position source 0)))
          (loop while (peek-char t source nil)
                do (setf start (file-position source))
                   (read source nil)))
      (end-of-file ()
        (file-position source 0)
        (format *error-output* "~a:~d: the form from here on is never closed~%" file
                (1+ (loop repeat start count (eql (read-char source) #\Newline))))
        (sb-ext:exit :code 1))
      ;; The file may define syntax of its own, which only running it can show.
      (reader-error ()))))
