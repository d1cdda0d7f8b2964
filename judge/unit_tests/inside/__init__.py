"""What runs inside the two sandboxes. It needs only the standard library, so its imports are relative.

The *tester* is the process that runs the tests. The *student* is the process that holds the submission.
They take turns over one socket: a request is answered by a result, or first by requests the other way.
The tester trusts nothing that it reads from that socket. The student's side of this package is only a
convenience, which a submission can change at will.
"""
