// A burst of key presses is one change. It ends after a pause with no key held down.

export const KEY_PAUSE_MS = 350;

export class Burst {
  /** @param {() => void} onEnd */
  constructor(onEnd) {
    this.onEnd = onEnd;
    this.isOpen = false;
    this.isKeyDown = false;
    this.timer = 0;
  }

  extend() {
    this.isOpen = true;
    this.restartTimer();
  }

  /** @param {boolean} isDown */
  noteKey(isDown) {
    this.isKeyDown = isDown;
    this.restartTimer();
  }

  restartTimer() {
    clearTimeout(this.timer);
    if (this.isOpen && !this.isKeyDown) this.timer = setTimeout(() => this.end(), KEY_PAUSE_MS);
  }

  end() {
    if (!this.isOpen) return;
    this.cancel();
    this.onEnd();
  }

  cancel() {
    clearTimeout(this.timer);
    this.isOpen = false;
  }
}
