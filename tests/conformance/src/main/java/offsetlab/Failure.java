package offsetlab;

/** An error that the real system gave. Its message is the answer to the {@code error} question. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String name) {
    super(name);
  }
}
