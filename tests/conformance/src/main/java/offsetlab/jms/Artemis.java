package offsetlab.jms;

/** Holds nothing: each script starts a broker of its own. */
public final class Artemis {}
