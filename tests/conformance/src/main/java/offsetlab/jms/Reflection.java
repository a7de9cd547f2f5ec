package offsetlab.jms;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Access to the brokers' private parts. A name that a new version lacks fails loudly. */
final class Reflection {
  private Reflection() {}

  static <T> T get(Object owner, String name, Class<T> type) throws ReflectiveOperationException {
    return type.cast(field(owner.getClass(), name).get(owner));
  }

  static void set(Object owner, String name, Object value) throws ReflectiveOperationException {
    field(owner.getClass(), name).set(owner, value);
  }

  static Object call(Class<?> type, Object owner, String name, Object... arguments)
      throws ReflectiveOperationException {
    Method method =
        Arrays.stream(type.getDeclaredMethods())
            .filter(each -> each.getName().equals(name) && each.getParameterCount() == arguments.length)
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException(name));
    method.setAccessible(true);
    return method.invoke(owner, arguments);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    if (type == null) {
      throw new NoSuchFieldException(name);
    }
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        field.setAccessible(true);
        return field;
      }
    }
    return field(type.getSuperclass(), name);
  }
}
