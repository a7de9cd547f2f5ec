package offsetlab.spring;

import java.util.List;
import java.util.Map;

/**
 * What an application is given, and what its code consists of.
 *
 * @param kind {@code boot}, {@code stream}, or {@code java} for a client without Spring
 * @param files the text of each file, by its name
 * @param variables the environment
 * @param profiles as on the command line, or null
 * @param code {@code consumer} and {@code producer}, or the names of Cloud Stream functions
 * @param topic what a Boot listener reads
 * @param countsDeliveries whether to send each listener a record that always throws
 */
record Configuration(
    String kind,
    Map<String, String> files,
    Map<String, Object> variables,
    String profiles,
    List<String> code,
    String topic,
    boolean countsDeliveries) {}
