* Reads numbers until the input ends. Try a negative one.
      PROGRAM ROOTS
   10 PRINT *, 'A NUMBER?'
      READ (*, *, END = 20) X
      PRINT '(A, F14.7)', ' ITS ROOT IS', SQRT(X)
      GO TO 10
   20 PRINT *, 'GOODBYE'
      END
