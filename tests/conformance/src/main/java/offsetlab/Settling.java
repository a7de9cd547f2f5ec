package offsetlab;

/** A scenario in which any command can end calls that earlier ones left waiting. */
public interface Settling {
  /** Follows each command. Throws {@link Failure} if such a call has ended in an error. */
  void settle() throws Exception;
}
