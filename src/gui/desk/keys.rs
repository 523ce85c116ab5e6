//! Typing ahead: keys pressed while an edit is being saved wait their turn, so that each reaches its own field.

use std::collections::VecDeque;

use egui::{Context, Event, FocusDirection, Id};

use crate::gui::commands::{self, Command, Group};
use crate::gui::type_ahead::is_typing;

/// The input of the value in focus, wherever that is.
pub fn editor_id() -> Id {
    Id::unique("value in focus")
}

/// No dialog, menu, button or other input has the keyboard.
pub fn desk_has_keyboard(ctx: &Context) -> bool {
    !commands::is_covered(ctx) && ctx.memory(|memory| memory.focused()).is_none_or(|id| id == editor_id())
}

#[derive(Default)]
pub struct Keys {
    held: VecDeque<Event>,
}

impl Keys {
    /// Moves this frame's keys out of the input and to the end of the queue.
    pub fn hold(&mut self, ctx: &Context) {
        if !desk_has_keyboard(ctx) {
            return;
        }
        // Tab and the arrows follow the document's order, not the order of drawing.
        ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        ctx.input_mut(|input| self.held.extend(input.events.extract_if(.., is_typing)));
    }

    /// The next command, or else puts the typing before it back into the input. One step a frame, so that the
    /// right input is there to take what follows.
    pub fn release(&mut self, ctx: &Context) -> Option<Command> {
        if !desk_has_keyboard(ctx) {
            // What was typed ahead is for the dialog or input that has opened since; Enter must not answer it unseen.
            let typing = self.held.drain(..).take_while(|event| Command::of(event).is_none());
            ctx.input_mut(|input| drop(input.events.splice(..0, typing)));
            let works_anywhere = |command: Command| !matches!(command.entry().group, Group::Fields | Group::Window);
            return Command::take(ctx, works_anywhere).pop();
        }
        // A key held down must not approve one document after another.
        self.held.retain(|event| match event {
            Event::Key { pressed: false, .. } => false,
            Event::Key { repeat: true, .. } => !matches!(Command::of(event), Some(Command::Accept | Command::Approve)),
            _ => true,
        });
        let typed = self.held.iter().take_while(|event| Command::of(event).is_none()).count();
        ctx.input_mut(|input| input.events.extend(self.held.drain(..typed)));
        let command = self.held.pop_front_if(|_| typed == 0).and_then(|event| Command::of(&event));
        if !self.held.is_empty() {
            ctx.request_repaint();
        }
        command
    }

    pub fn clear(&mut self) {
        self.held.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }
}
