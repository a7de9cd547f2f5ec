package offsetlab.kafka;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.kafka.listener.ContainerProperties;

/**
 * The container's loop reads {@code System.currentTimeMillis()} for {@code ackTime} and for the
 * pause after a nack. This loads its class with those calls sent to {@link Clock}, and no other change.
 */
final class SpringClock {
  private static final String LOOP = "KafkaMessageListenerContainer$ListenerConsumer.class";
  private static boolean installed;

  private SpringClock() {}

  /** Fails if a container has been started before. */
  static void install() throws IOException, IllegalAccessException {
    if (installed) {
      return;
    }
    var writer = new ClassWriter(0);
    try (var original = ContainerProperties.class.getResourceAsStream(LOOP)) {
      new ClassReader(original).accept(new Redirect(writer), 0);
    }
    MethodHandles.privateLookupIn(ContainerProperties.class, MethodHandles.lookup()).defineClass(writer.toByteArray());
    installed = true;
  }

  private static final class Redirect extends ClassVisitor {
    Redirect(ClassVisitor next) {
      super(SpringAsmInfo.ASM_VERSION, next);
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
      return new MethodVisitor(api, super.visitMethod(access, method, type, signature, thrown)) {
        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
          if (owner.equals(Type.getInternalName(System.class)) && name.equals("currentTimeMillis")) {
            super.visitMethodInsn(opcode, Type.getInternalName(Clock.class), "now", descriptor, false);
          } else {
            super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
          }
        }
      };
    }
  }
}
