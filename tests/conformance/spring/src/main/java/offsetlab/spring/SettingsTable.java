package offsetlab.spring;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The Java clients' settings, in the format that src/explain/config/table.rs reads. */
final class SettingsTable {
  private static final Pattern RANGE = Pattern.compile("\\[(-?\\d+),\\.\\.\\.,?(\\d*)]");

  private SettingsTable() {}

  static String text() {
    Map<String, String> roles = new TreeMap<>();
    Map.of("C", ConsumerConfig.configDef(), "P", ProducerConfig.configDef())
        .forEach((role, all) -> all.configKeys().values().forEach(key -> roles.merge(row(key), role, (a, b) -> "*")));
    return roles.keySet().stream().map(row -> roles.get(row) + " " + row + "\n").collect(Collectors.joining());
  }

  private static String row(ConfigDef.ConfigKey key) {
    String rule = String.valueOf(key.validator);
    String words = rule.substring(rule.indexOf('[') + 1).replaceAll("[],]", "");
    String values =
        switch (key.type) {
          case BOOLEAN -> "anycase true false";
          case INT -> whole(rule, Integer.MAX_VALUE);
          case LONG -> whole(rule, Long.MAX_VALUE);
          default -> {
            if (key.validator instanceof ConfigDef.CaseInsensitiveValidString) {
              yield "anycase " + String.join(" ", new TreeSet<>(List.of(words.toLowerCase(Locale.ROOT).split(" "))));
            }
            yield key.validator instanceof ConfigDef.ValidString ? "exactly " + words : "text";
          }
        };
    return key.name + " " + values;
  }

  private static String whole(String rule, long largest) {
    Matcher range = RANGE.matcher(rule);
    if (!range.matches()) {
      return "whole " + (-largest - 1) + " " + largest;
    }
    return "whole " + range.group(1) + " " + (range.group(2).isEmpty() ? largest : range.group(2));
  }
}
